//! Textures, samplers and pixel transfers.

pub(super) mod arguments;

rules! {
    bad_texture_unit,
    texture_target_mismatch,
    wrong_texture_target,
    no_texture_bound,
    bad_texture_parameter,
    immutable_texture,
    bad_texture_size,
    bad_texture_level,
    bad_internal_format,
    bad_pixel_format,
    pixel_format_mismatch,
    bad_sample_count,
    texture_has_no_storage,
    region_outside_texture,
    bad_compressed_data,
    cannot_generate_mipmaps,
    pixel_buffer_mapped,
    pixel_buffer_left_bound,
    pixels_past_buffer,
    bad_pixel_store,
    bad_texture_view,
    bad_image_copy,
    bad_buffer_texture_range,
    bad_image_binding,
}
