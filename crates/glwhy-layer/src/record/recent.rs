//! Spares the calls of a steady frame the share group's lock, by remembering what was recorded a moment ago.

use super::Stamp;
use crate::context::Context;
use crate::guard::lock;
use glwhy_checks::Past;
use glwhy_checks::history::{Objects, Part};
use glwhy_gl::ObjectKind;

const SLOTS: usize = 256;

struct UniformWrite {
    program: u32,
    location: i32,
    past: Past,
    /// Whether the program's own record is older.
    is_newer: bool,
}

pub(crate) struct Recent {
    /// Objects that were marked as used, with the frame and the bindings' epoch at which they were.
    touched: Box<[(u64, u64); SLOTS]>,
    /// The first write of a uniform goes to its program too, so another context never takes it for unset.
    uniforms: Box<[Option<UniformWrite>; SLOTS]>,
    has_newer: bool,
}

impl Default for Recent {
    fn default() -> Self {
        Self { touched: Box::new([(0, 0); _]), uniforms: Box::new([const { None }; _]), has_newer: false }
    }
}

#[inline(always)]
fn slot(high: u32, low: u32) -> usize {
    high.wrapping_mul(37).wrapping_add(low) as usize % SLOTS
}

impl Recent {
    /// Whether this is the object's first use in this frame, as far as is remembered.
    #[inline(always)]
    pub fn is_first_use(&mut self, kind: ObjectKind, name: u32, frame: u64, epoch: u32) -> bool {
        let mark = ((kind as u64) << 32 | u64::from(name), frame << 32 | u64::from(epoch));
        std::mem::replace(&mut self.touched[slot(kind as u32, name)], mark) != mark
    }

    /// Brings the programs' records up to date, before anything reads them.
    pub fn write_back(&mut self, objects: &mut Objects) {
        if std::mem::take(&mut self.has_newer) {
            self.uniforms.iter_mut().flatten().for_each(|write| write.write_back(objects));
        }
    }

    /// Before a program is linked again, or its name goes to a new one.
    pub fn forget_uniforms(&mut self, objects: &mut Objects) {
        self.write_back(objects);
        self.uniforms.fill_with(|| None);
    }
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
pub(super) fn set_uniform(context: &mut Context, stamp: Stamp, program: u32, location: i32) {
    let recent = &mut context.recent;
    match &mut recent.uniforms[slot(program, location as u32)] {
        Some(write) if (write.program, write.location) == (program, location) => {
            stamp.overwrite(&mut write.past);
            (write.is_newer, recent.has_newer) = (true, true);
        }
        _ => set_new_uniform(context, stamp, program, location),
    }
}

#[inline(never)]
fn set_new_uniform(context: &mut Context, stamp: Stamp, program: u32, location: i32) {
    let objects = &mut lock(&context.shared).objects;
    let fresh = || UniformWrite { program, location, past: stamp.past(), is_newer: false };
    let write = context.recent.uniforms[slot(program, location as u32)].get_or_insert_with(fresh);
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
