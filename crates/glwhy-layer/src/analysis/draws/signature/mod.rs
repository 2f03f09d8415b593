//! A draw's signature: one number for its call site and for whatever about its inputs a rule could object to.
//!
//! An object adds its *kind*, not its name, so that 20,000 sound meshes drawn from one line have one signature. What
//! is amiss adds what it is and where the object came from. Each object's part is kept until a call changes the object.

mod blocks;
mod programs;
mod targets;
mod textures;
mod users;
mod vertex_ranges;
mod vertices;

pub use programs::UniformForm;
pub use vertex_ranges::DrawForm;

use crate::tracker::{Change, Tracker, record};
use glwhy_gl::ObjectKind;
use glwhy_report::SiteId;
use programs::Programs;
use std::hash::{BuildHasher, Hash};
use targets::Targets;
use textures::Textures;
use users::Users;
use vertices::VertexArrays;

#[inline(always)]
fn mix(signature: u64, part: u64) -> u64 {
    (signature.rotate_left(26) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

fn part_of(facts: impl Hash) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(facts)
}

pub struct Signature {
    pub value: u64,
    /// Whether no look has read the data of the draw's vertex array.
    pub has_unread_data: bool,
}

/// What is known of the objects that draws use.
#[derive(Default)]
pub struct Inputs {
    pub programs: Programs,
    pub vertex_arrays: VertexArrays,
    textures: Textures,
    targets: Targets,
    users: Users,
    /// Counts the changes to buffers.
    buffer_changes: u64,
    /// Kept for its memory.
    changes: Vec<Change>,
}

impl Inputs {
    #[inline(always)]
    pub fn signature(&mut self, tracker: &mut Tracker, form: &DrawForm, words: &[u64], site: SiteId) -> Signature {
        if !tracker.changes.is_empty() {
            self.forget_changed(tracker);
        }
        let bound = record::bound(tracker);
        let (program, uniforms) = self.programs.facts(tracker, bound.program);
        let target = self.targets.facts(tracker, &mut self.users, bound.draw_framebuffer);
        let mut value = mix(u64::from(site.0) << 32 | u64::from(tracker.bindings.switches), program.kind);
        value = mix(value, target.kind ^ uniforms.oddities);
        for sampler in &program.samplers {
            let (name, kind) = self.textures.kind_on(tracker, sampler.unit, sampler.target);
            value = mix(value, kind ^ u64::from(target.has_texture(name)));
            if textures::is_amiss(kind) {
                // Whether the shader reads it at all may hang on a switch.
                value = mix(value, uniforms.zeros);
            }
        }
        if !program.blocks.is_empty() {
            value = mix(value, program.blocks.part(tracker, self.buffer_changes, form.is_dispatch()));
        }
        if !tracker.history.masked_clears.is_empty() {
            value = mix(value, targets::masked_clears(tracker, bound.draw_framebuffer));
        }
        let (vertices, has_unread_data) =
            self.vertex_arrays.part(tracker, &mut self.users, bound.vertex_array, form, words);
        Signature { value: mix(value, vertices), has_unread_data }
    }

    /// For a draw that the rules see.
    pub fn note_data_read(&mut self, tracker: &mut Tracker, form: &DrawForm) {
        if form.has_arrays() {
            self.vertex_arrays.note_read(record::bound(tracker).vertex_array);
        }
    }

    #[inline(never)]
    fn forget_changed(&mut self, tracker: &mut Tracker) {
        let mut changes = std::mem::take(&mut self.changes);
        if tracker.take_changes(&mut changes).is_none() {
            self.vertex_arrays.forget_all(tracker);
            self.programs.forget_all();
            (self.textures, self.targets, self.users) = Default::default();
            self.buffer_changes += 1;
            changes.clear();
        }
        while let Some(change @ (kind, name)) = changes.pop() {
            match kind {
                ObjectKind::Buffer => self.buffer_changes += 1,
                ObjectKind::Texture => self.textures.forget(name),
                ObjectKind::Sampler => self.textures.forget_samplers(),
                ObjectKind::VertexArray => self.vertex_arrays.forget(tracker, name),
                ObjectKind::Framebuffer => self.targets.forget(name),
                ObjectKind::Program | ObjectKind::ProgramPipeline => self.programs.forget(change),
                _ => {}
            }
            changes.extend(self.users.take(change));
        }
        self.changes = changes;
    }
}
