//! Views of GL's objects, read from the driver when a rule asks.

mod buffer;
mod framebuffer;
mod glsl_type;
mod program;
mod texture;
mod vertex_array;

pub use buffer::{Buffer, buffer_binding_name};
pub use framebuffer::{Attachment, Framebuffer};
pub use glsl_type::{GlslType, Number, Opaque};
pub use program::Program;
pub use texture::{Image, Texture, texture_binding_name, texture_target_of};
pub use vertex_array::Attribute;
