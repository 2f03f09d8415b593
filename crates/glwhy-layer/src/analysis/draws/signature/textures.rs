//! The kind of each texture that draws sample: its format, and whether it is complete and has pixels.

use super::part_of;
use crate::base::host;
use crate::base::name_map::NameMap;
use crate::tracker::{Tracker, record};
use glwhy_checks::history::{Part, Setting};
use glwhy_checks::state::Sampled;
use glwhy_gl::consts::*;
use glwhy_gl::{Family, ObjectKind};

/// Set in the kind of a texture that lacks something.
const AMISS: u64 = 1 << 63;

#[inline(always)]
pub fn is_amiss(kind: u64) -> bool {
    kind & AMISS != 0
}

#[derive(Default)]
pub struct Textures {
    alone: NameMap<u64>,
    /// With each sampler object that it was read through.
    with_samplers: NameMap<Vec<(u32, u64)>>,
}

impl Textures {
    /// The name and the kind of what a unit has for a target.
    #[inline(always)]
    pub fn kind_on(&mut self, tracker: &mut Tracker, unit: u32, target: u32) -> (u32, u64) {
        let (name, sampler) = (record::texture_on(tracker, unit, target), record::sampler_on(tracker, unit));
        match self.alone.get(name) {
            Some(&kind) if sampler == 0 => (name, kind),
            _ => (name, self.find(tracker, (unit, target), name, sampler)),
        }
    }

    #[inline(never)]
    fn find(&mut self, tracker: &mut Tracker, (unit, target): (u32, u32), name: u32, sampler: u32) -> u64 {
        if name == 0 {
            // A unit that a deletion has emptied is not one that the program emptied.
            let bind = tracker.history.set(Setting::Texture(unit, target));
            return AMISS | part_of(bind.map(|bind| (bind.site, bind.words.last().is_some_and(|&it| it as u32 == 0))));
        } else if sampler == 0 {
            return *self.alone.insert(name, read(tracker, (unit, target), 0));
        }
        let known = self.with_samplers.or_default(name);
        known.iter().find(|it| it.0 == sampler).map(|it| it.1).unwrap_or_else(|| {
            known.push((sampler, read(tracker, (unit, target), sampler)));
            known[known.len() - 1].1
        })
    }

    pub fn forget(&mut self, name: u32) {
        self.alone.remove(name);
        self.with_samplers.remove(name);
    }

    pub fn forget_samplers(&mut self) {
        self.with_samplers = NameMap::default();
    }
}

#[cold]
fn read(tracker: &mut Tracker, (unit, target): (u32, u32), sampler: u32) -> u64 {
    let read = tracker.view(|view| {
        let sampled = view.sampled_through(view.texture_on(unit, target)?, sampler);
        Some((sampled.texture.name, sampled.flaw().is_none(), kind_of(&sampled)))
    });
    let Some((name, is_complete, kind)) = read else { return 0 };
    if is_complete {
        tracker.group.objects.lock().entry(tracker.history.context, ObjectKind::Texture, name).was_complete = true;
    }
    kind
}

fn kind_of(sampled: &Sampled) -> u64 {
    let history = sampled.texture.history();
    let format = sampled.image().map(|image| image.internal_format);
    let compares =
        sampled.parameter_set_at(GL_TEXTURE_COMPARE_MODE).and_then(|_| sampled.parameter(GL_TEXTURE_COMPARE_MODE));
    let mipmaps = history.map(|it| {
        let (pixels, generated) = (it.part(Part::Filled(0)), it.last(Family::GenerateMipmap));
        (it.part(Part::Filled(1)).is_some(), pixels.zip(generated).map(|(pixels, made)| pixels.is_after(made)))
    });
    let for_target = host::target().map(|_| {
        let parameters = [GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_MAG_FILTER].map(|it| sampled.parameter(it));
        // Each line that makes a texture of an odd size may be a mistake of its own.
        let is_odd = sampled.image().is_some_and(|image| !image.is_power_of_two());
        (parameters, is_odd.then(|| history.and_then(|it| it.allocated.as_ref()).map(|made| made.site)))
    });
    let sound = part_of((format, compares, mipmaps, sampled.parameter(GL_TEXTURE_MIN_FILTER), for_target)) & !AMISS;
    match (sampled.flaw(), history) {
        (None, Some(history)) if history.filled.is_some() && history.deleted.is_none() => sound,
        (flaw, _) => {
            let origin = history.map(|it| {
                let site = |past: &Option<glwhy_checks::Past>| past.as_ref().map(|past| past.site);
                (
                    [&it.made, &it.allocated, &it.deleted].map(site),
                    it.was_complete,
                    it.last(Family::DeleteTextures).is_some(),
                )
            });
            AMISS | part_of((sound, flaw.as_ref().map(std::mem::discriminant), origin))
        }
    }
}
