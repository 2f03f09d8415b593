//! Views of GL's objects, read from the driver when a rule asks.

mod buffer;
mod completeness;
mod draw_call;
mod fetch;
mod fixed_arrays;
mod format;
mod framebuffer;
mod glsl_type;
mod matrix;
mod product;
mod program;
mod sampling;
mod texture;
mod transfer;
mod uniform;
mod vertex_array;
mod vertex_data;

pub use buffer::{Buffer, buffer_binding_name};
pub use completeness::{Incomplete, needs_mipmaps};
pub use draw_call::{Batch, DrawCall, IndexSource, Indirect};
pub use fetch::Fetch;
pub use fixed_arrays::{FIXED_ARRAYS, FixedArray};
pub use format::{Block, Encoding, Format};
pub use framebuffer::{Attached, Attachment, Framebuffer, is_colour_attachment};
pub use glsl_type::{GlslType, Number, Opaque};
pub use matrix::{Matrix, Perspective, number_text, vector_text};
pub use product::{Product, products};
pub use program::Program;
pub use sampling::{FIXED_TARGETS, Sampled, SamplerUniform};
pub use texture::{Image, Texture, texture_binding_name, texture_target_of};
pub use transfer::{Direction, Layout, PACK, PixelType, Transfer, UNPACK, channel_count, is_integer_pixel_format};
pub use uniform::{MatrixFlaw, Uniform, root_name};
pub use vertex_array::Attribute;
pub use vertex_data::{Reach, unpack_indices};
