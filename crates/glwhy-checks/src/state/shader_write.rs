//! What shaders write to buffers and images, which later commands see only after a memory barrier.

use super::Access;
use crate::Draw;
use crate::history::{Extent, ShaderWrite};
use glwhy_gl::consts::*;
use glwhy_gl::{Family, ObjectKind};

/// A buffer or texture that a shader reaches through a storage block, an atomic counter or an image.
pub struct Reached {
    pub object: (ObjectKind, u32),
    pub extent: Extent,
    pub program: u32,
    /// Such as ``image `canvas` ``.
    pub variable: String,
    pub access: Access,
    pub is_coherent: bool,
    /// The barrier bit that must come before this way of reading.
    pub barrier: u32,
}

impl Draw<'_> {
    pub fn reached_memory(&self) -> Vec<Reached> {
        let mut all = Vec::new();
        self.find_in_programs(|program| {
            let is_coherent = || program.may(|facts| facts.has_qualifier("coherent"));
            for block in program.blocks().filter(|it| it.target != GL_UNIFORM_BUFFER && !it.is_element()) {
                let is_counter = block.target == GL_ATOMIC_COUNTER_BUFFER;
                all.extend(block.range().map(|range| Reached {
                    object: (ObjectKind::Buffer, range.buffer.name),
                    extent: Extent::Bytes(range.bytes),
                    program: program.name,
                    variable: block.to_string(),
                    access: block.known_access(),
                    is_coherent: is_coherent(),
                    barrier: if is_counter { GL_ATOMIC_COUNTER_BARRIER_BIT } else { GL_SHADER_STORAGE_BARRIER_BIT },
                }));
            }
            all.extend(program.bound_images().map(|(image, binding)| Reached {
                object: (ObjectKind::Texture, binding.texture.name),
                extent: Extent::Image { levels: binding.level..binding.level.saturating_add(1), layer: binding.layer },
                program: program.name,
                variable: format!("image {image}"),
                access: image.known_access(),
                is_coherent: is_coherent(),
                barrier: GL_SHADER_IMAGE_ACCESS_BARRIER_BIT,
            }));
            None::<()>
        });
        all
    }

    /// What history should keep once this draw or dispatch has run.
    pub fn shader_writes(&self) -> Vec<((ObjectKind, u32), ShaderWrite)> {
        if self.work_groups().is_some_and(|groups| groups.contains(&0)) {
            return Vec::new();
        }
        let is_dispatch = self.call.family() == Family::DispatchCompute;
        let changed = self.reached_memory().into_iter().filter(|it| it.access.changes());
        let record = |it: Reached| {
            let Reached { object, extent, program, variable, is_coherent, .. } = it;
            (object, ShaderWrite { extent, program, variable, is_coherent, is_dispatch, is_atomic: !it.access.writes })
        };
        changed.map(record).collect()
    }
}
