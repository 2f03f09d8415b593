//! Framebuffers, renderbuffers, and what is drawn into or read from them.

mod blit;
mod incomplete;
pub(super) mod outputs;

rules! {
    framebuffer_has_no_attachment,
    attachment_has_no_storage,
    attachment_format_not_renderable,
    attachments_disagree,
    read_from_multisampled,
    framebuffer_incomplete,
    no_framebuffer_bound,
    bad_attachment,
    bad_colour_buffer,
    bad_clear_buffer,
    bad_blit,
    bad_read_format,
    feedback_loop,
    output_not_in_draw_buffers,
    draw_buffer_not_written,
    fragment_output_never_written,
    output_format_mismatch,
    clear_format_mismatch,
    depth_test_without_depth_buffer,
    transparent_pixels_write_depth,
    stencil_test_without_stencil_buffer,
    viewport_of_other_target,
    attachment_sizes_differ,
    srgb_converted_twice,
    srgb_not_encoded,
    blit_copies_nothing,
    read_outside_framebuffer,
}
