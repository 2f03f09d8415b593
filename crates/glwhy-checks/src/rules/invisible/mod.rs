//! Draws that leave no mark, and frames that show nothing.
//!
//! A rule here reads a draw's [`evidence`](crate::evidence). The layer reports those without a check, when a frame
//! ends.

mod inputs;
mod repeats;

rules! {
    depth_not_cleared,
    stencil_not_cleared,
    draw_without_primitives,
    rasterizer_discard_on,
    viewport_misses_draw,
    scissor_misses_draw,
    position_not_finite,
    position_given_as_direction,
    position_w_zero,
    geometry_behind_camera,
    geometry_outside_view,
    geometry_covers_no_pixel,
    clip_plane_removes_draw,
    all_faces_culled,
    all_fragments_discarded,
    all_samples_masked,
    stencil_test_rejects_draw,
    equal_depth_fails_test,
    depth_test_rejects_draw,
    draw_buffer_none,
    colour_writes_masked,
    output_not_a_number,
    output_transparent,
    blending_cancels_output,
    output_black,
    output_matches_background,
    blending_half_set_up,
    colour_clear_hindered,
    drawn_then_erased,
    framebuffer_never_shown,
    frame_never_presented,
    nothing_drawn,
    blank_window,
    why_draw,
}

/// What these rules need, beside the usual.
#[allow(unused_imports)]
mod prelude {
    pub(super) use super::inputs::*;
    pub(super) use crate::evidence::*;
    pub(super) use crate::rules::prelude::*;
    pub(super) use crate::state::{number_text, vector_text};
    pub(super) use glwhy_glsl::ShaderStage;
}
