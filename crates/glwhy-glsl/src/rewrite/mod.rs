//! What all rewritten copies of a shader have in common.

mod edits;
mod fuel;
mod outputs;
mod repeat;
mod words;

pub use edits::{Edits, spelt};
pub use fuel::{FUEL, limit_loops};
pub use outputs::{MOST_BUFFERS, is_colour, keep_outputs, name_in_copy, reads_target};
pub use words::{component, expand, raise_precision};

/// What such a shader reaches could not be given a private copy.
pub fn may_use_pointers(tree: &crate::tree::Tree) -> bool {
    let pointers = ["_bindless_texture", "NV_shader_buffer_", "NV_gpu_shader5", "_pixel_local_storage"];
    tree.directives.iter().any(|line| pointers.iter().any(|it| line.contains(it)))
}
