//! Framebuffers, renderbuffers, and what is drawn into or read from them.

mod blit;
mod incomplete;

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
}
