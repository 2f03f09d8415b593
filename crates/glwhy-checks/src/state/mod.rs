//! Views of GL's objects, read from the driver when a rule asks.

mod access;
mod buffer;
mod certain_reads;
mod completeness;
mod draw_call;
mod fetch;
mod fixed_arrays;
mod flow;
mod format;
mod framebuffer;
mod glsl_type;
mod image_unit;
mod location;
mod matrix;
mod predecessor;
mod product;
mod program;
mod reading;
mod sampling;
mod shader_block;
mod shader_write;
mod statements;
mod switches;
mod texture;
mod transfer;
mod uniform;
mod vertex_array;
mod vertex_data;

pub use access::Access;
pub use buffer::{Buffer, buffer_binding_name};
pub use completeness::{Incomplete, needs_mipmaps};
pub use draw_call::{Batch, DrawCall, IndexSource, Indirect};
pub use fetch::{Fetch, elements_held};
pub use fixed_arrays::{FIXED_ARRAYS, FixedArray};
pub use flow::{
    certain_statements, elements_certainly_read, is_certainly_used, is_invocation_id, is_only_added, scales_position,
};
pub use format::{Block, Encoding, Format};
pub use framebuffer::{Attached, Attachment, Framebuffer, is_colour_attachment};
pub use glsl_type::{GlslType, Number, Opaque};
pub use image_unit::{ImageBinding, image_format_bits, layout_name};
pub use location::Setter;
pub use matrix::{Matrix, Perspective, number_text, vector_text};
pub use product::{Product, products};
pub use program::Program;
pub use reading::Reading;
pub use sampling::{FIXED_TARGETS, Sampled, SamplerUniform};
pub use shader_block::{BoundRange, Member, ShaderBlock, first_padding};
pub use shader_write::Reached;
pub use statements::reaches_position;
pub use texture::{Image, Texture, texture_binding_name, texture_target_of};
pub use transfer::{Direction, Layout, PACK, PixelType, Transfer, UNPACK, channel_count, is_integer_pixel_format};
pub use uniform::{MatrixFlaw, Uniform, root_name};
pub use vertex_array::Attribute;
pub use vertex_data::{Reach, unpack_indices};
