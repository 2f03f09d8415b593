//! Spares the calls of a steady frame the share group's lock, by remembering what was recorded a moment ago.

use super::Stamp;
use crate::base::locks::Shared;
use crate::base::name_map::NameMap;
use crate::tracker::{Change, Tracker};
use glwhy_checks::Past;
use glwhy_checks::history::{Objects, Part};
use glwhy_gl::ObjectKind;

const SLOTS: usize = 256;
const KINDS: usize = 16;

struct UniformWrite {
    program: u32,
    location: i32,
    past: Past,
    /// Whether the program's own record is older.
    is_newer: bool,
}

pub struct Recent {
    /// By kind and name, the last frame in which a bind has nothing to add to an object's record.
    used_until: [NameMap<u32>; KINDS],
    /// The first write of a uniform goes to its program too, so another context never takes it for unset.
    uniforms: Box<[Option<UniformWrite>; SLOTS]>,
    has_newer: bool,
}

impl Default for Recent {
    fn default() -> Self {
        Self { used_until: Default::default(), uniforms: Box::new([const { None }; _]), has_newer: false }
    }
}

#[inline(always)]
fn slot(high: u32, low: u32) -> usize {
    high.wrapping_mul(37).wrapping_add(low) as usize % SLOTS
}

impl Recent {
    #[inline(always)]
    pub fn is_use_known(&self, kind: ObjectKind, name: u32, frame: u64) -> bool {
        self.used_until[kind as usize].get(name).is_some_and(|&until| frame as u32 <= until)
    }

    pub fn note_use(&mut self, kind: ObjectKind, name: u32, until: u64) {
        self.used_until[kind as usize].insert(name, until as u32);
    }

    /// For an object that may be a new one, or for all.
    pub fn forget_use(&mut self, object: Option<Change>) {
        match object {
            Some((kind, name)) => _ = self.used_until[kind as usize].remove(name),
            None => self.used_until = Default::default(),
        }
    }

    /// The last write to a uniform, if it is at hand, for a newer one to take its place.
    #[inline(always)]
    pub(super) fn uniform_to_rewrite(&mut self, program: u32, location: i32) -> Option<&mut Past> {
        let write = self.uniforms[slot(program, location as u32)].as_mut();
        let write = write.filter(|write| (write.program, write.location) == (program, location))?;
        (write.is_newer, self.has_newer) = (true, true);
        Some(&mut write.past)
    }

    /// Brings the programs' records up to date, and gives the last write if any was behind.
    pub(super) fn write_back(&mut self, objects: &Shared<Objects>) -> Option<&Past> {
        std::mem::take(&mut self.has_newer).then_some(())?;
        let objects = &mut objects.lock();
        self.uniforms.iter_mut().flatten().for_each(|write| write.write_back(objects));
        self.uniforms.iter().flatten().map(|write| &write.past).max_by_key(|past| past.order)
    }
}

/// Before a program is linked again, or its name goes to a new one.
pub(super) fn forget_uniforms(tracker: &mut Tracker) {
    tracker.catch_up();
    tracker.recent.uniforms.fill_with(|| None);
}

impl UniformWrite {
    fn write_back(&mut self, objects: &mut Objects) {
        if std::mem::take(&mut self.is_newer) {
            let program = objects.entry(self.past.context, ObjectKind::Program, self.program);
            program.parts.insert(Part::Uniform(self.location), self.past.clone());
        }
    }
}

#[inline(always)]
pub(super) fn set_uniform(tracker: &mut Tracker, stamp: Stamp, program: u32, location: i32) {
    match tracker.recent.uniform_to_rewrite(program, location) {
        Some(past) => stamp.overwrite(past),
        None => set_new_uniform(tracker, stamp, program, location),
    }
}

#[inline(never)]
fn set_new_uniform(tracker: &mut Tracker, stamp: Stamp, program: u32, location: i32) {
    let objects = &mut tracker.group.objects.lock();
    let fresh = || UniformWrite { program, location, past: stamp.past(), is_newer: false };
    let write = tracker.recent.uniforms[slot(program, location as u32)].get_or_insert_with(fresh);
    if std::mem::take(&mut write.is_newer) {
        // Moved rather than copied, so that programs which share a slot allocate nothing.
        let evicted = objects.entry(stamp.context, ObjectKind::Program, write.program);
        if let Some(older) = evicted.parts.get_mut(&Part::Uniform(write.location)) {
            std::mem::swap(older, &mut write.past);
        }
    }
    (write.program, write.location) = (program, location);
    stamp.overwrite(&mut write.past);
    stamp.put(&mut objects.entry(stamp.context, ObjectKind::Program, program).parts, Part::Uniform(location));
}
