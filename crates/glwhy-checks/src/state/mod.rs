//! Views of GL's objects, read from the driver when a rule asks.

mod buffer;
mod draw_call;
mod fixed_arrays;
mod framebuffer;
mod glsl_type;
mod program;
mod texture;
mod vertex_array;
mod vertex_data;

pub use buffer::{Buffer, buffer_binding_name};
pub use draw_call::{Batch, DrawCall, IndexSource, Indirect};
pub use fixed_arrays::{FIXED_ARRAYS, FixedArray};
pub use framebuffer::{Attachment, Framebuffer};
pub use glsl_type::{GlslType, Number, Opaque};
pub use program::Program;
pub use texture::{Image, Texture, texture_binding_name, texture_target_of};
pub use vertex_array::Attribute;
pub use vertex_data::{Reach, unpack_indices};
