//! Shader and program objects, pipelines and compute.

use glwhy_gl::Family;

/// The calls that run the drawing stages of a program.
pub(super) const DRAWS: &[Family] =
    &[Family::DrawArrays, Family::DrawElements, Family::DrawTransformFeedback, Family::Begin];

rules! {
    program_not_linked,
    shader_source_is_null,
    shader_attached_twice,
    shader_not_attached,
    shader_compiled_twice,
    shader_changed_after_link,
    link_status_never_read,
    bad_location_binding,
    location_bound_after_link,
    bad_program_binary,
    program_parameter_not_boolean,
    program_not_separable,
    unknown_stage_bits,
    program_lacks_stage,
    variable_index_out_of_range,
    property_not_of_interface,
    bad_subroutine_choice,
    subroutines_not_chosen,
    draw_without_program,
    draw_without_vertex_shader,
    draw_without_fragment_shader,
    invalid_pipeline,
    position_never_written,
    point_size_never_written,
    mode_unlike_tessellation,
    mode_unlike_geometry_input,
    patch_size_out_of_range,
    patch_smaller_than_shader_reads,
    dispatch_without_compute_shader,
    too_many_work_groups,
    unreadable_dispatch_command,
    empty_dispatch,
    dispatch_misses_part,
    dispatch_past_buffer,
    missing_memory_barrier,
}
