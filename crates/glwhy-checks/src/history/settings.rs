//! The last call that set each piece of context state.

use crate::Past;
use glwhy_gl::consts::{GL_ARRAY_BUFFER, GL_TEXTURE_2D};
use rustc_hash::FxHashMap;

/// A piece of context state that calls of one family set separately.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Setting {
    /// `glEnable`, `glDisable`, and their indexed and client-state forms.
    Capability(u32),
    /// By target.
    Buffer(u32),
    /// By target and index.
    IndexedBuffer(u32, u32),
    /// By unit and target.
    Texture(u32, u32),
    /// By unit.
    Sampler(u32),
    /// By unit.
    Image(u32),
    ActiveUnit,
    Program,
    ProgramPipeline,
    VertexArray,
    DrawFramebuffer,
    ReadFramebuffer,
    Renderbuffer,
    /// By parameter name.
    PixelStore(u32),
    /// The last `glBeginQuery` of a target.
    Query(u32),
    /// `glVertexAttrib*`, by index.
    ConstantAttribute(u32),
    /// The last `glMemoryBarrier` that had this one bit.
    Barrier(u32),
}

/// The last call that set a [`Setting`].
#[derive(Clone, Debug, Default)]
pub struct Assignment {
    pub past: Option<Past>,
    /// For the layer: the bound name, which holds while `epoch` is the layer's own. That is never 0.
    pub name: u32,
    pub epoch: u32,
}

/// The settings that programs change for each object they draw. These are found without hashing.
const BUSY: [Setting; 4] =
    [Setting::Program, Setting::VertexArray, Setting::ActiveUnit, Setting::Buffer(GL_ARRAY_BUFFER)];
/// So is the 2D texture of each of this many units.
const BUSY_UNITS: usize = 16;

#[inline(always)]
fn busy_index(setting: Setting) -> Option<usize> {
    match setting {
        Setting::Texture(unit, GL_TEXTURE_2D) if (unit as usize) < BUSY_UNITS => Some(BUSY.len() + unit as usize),
        Setting::Program => Some(0),
        Setting::VertexArray => Some(1),
        Setting::ActiveUnit => Some(2),
        Setting::Buffer(GL_ARRAY_BUFFER) => Some(3),
        _ => None,
    }
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    busy: [Assignment; BUSY.len() + BUSY_UNITS],
    others: FxHashMap<Setting, Assignment>,
}

impl Settings {
    #[inline(always)]
    pub fn get(&self, setting: Setting) -> Option<&Assignment> {
        match busy_index(setting) {
            Some(index) => Some(&self.busy[index]),
            None => self.other(setting),
        }
    }

    #[inline]
    fn other(&self, setting: Setting) -> Option<&Assignment> {
        self.others.get(&setting)
    }

    /// `None` for a setting that would need hashing.
    #[inline(always)]
    pub fn busy_mut(&mut self, setting: Setting) -> Option<&mut Assignment> {
        Some(&mut self.busy[busy_index(setting)?])
    }

    #[inline(always)]
    pub fn entry(&mut self, setting: Setting) -> &mut Assignment {
        match busy_index(setting) {
            Some(index) => &mut self.busy[index],
            None => self.others.entry(setting).or_default(),
        }
    }

    /// The last calls that set those that [`Self::busy_mut`] gives.
    pub fn busy(&self) -> impl Iterator<Item = &Past> {
        self.busy.iter().filter_map(|assignment| assignment.past.as_ref())
    }

    /// Every setting that has been assigned, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (Setting, &Assignment)> {
        let units = (0..).map(|unit| Setting::Texture(unit, GL_TEXTURE_2D));
        let busy = BUSY.into_iter().chain(units).zip(&self.busy).filter(|(_, assignment)| assignment.epoch != 0);
        busy.chain(self.others.iter().map(|(setting, assignment)| (*setting, assignment)))
    }

    pub fn keys(&self) -> impl Iterator<Item = Setting> {
        self.iter().map(|(setting, _)| setting)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_setting_has_a_place_of_its_own() {
        let textures = (0..2 * BUSY_UNITS as u32).map(|unit| Setting::Texture(unit, GL_TEXTURE_2D));
        let all: Vec<_> = textures.chain(BUSY).chain([Setting::Texture(0, 0), Setting::Buffer(0)]).collect();
        let mut settings = Settings::default();
        assert_eq!(settings.keys().count(), 0);
        for (name, &setting) in (0..).zip(&all) {
            *settings.entry(setting) = Assignment { past: None, name, epoch: 1 };
        }
        assert_eq!(settings.keys().count(), all.len());
        for (setting, assignment) in settings.iter() {
            assert_eq!(all[assignment.name as usize], setting);
            assert_eq!(settings.get(setting).unwrap().name, assignment.name);
        }
    }
}
