//! The fixed-function pipeline and display lists.

mod pipeline;
pub(super) mod replacements;
mod stacks;

rules! {
    end_without_begin,
    begin_never_ended,
    vertex_outside_begin_end,
    push_without_pop,
    pop_without_push,
    unbalanced_display_list,
    display_list_never_ended,
    undefined_display_list,
    call_not_recordable,
    empty_view_volume,
    projection_erased,
    program_left_in_use,
    matrix_accumulates,
    texturing_not_enabled,
    no_texture_coordinates,
    lighting_without_light,
    lighting_without_normals,
    colour_ignored_by_lighting,
    scaled_normals,
    assembly_program_error,
    bad_ati_shader,
    deprecated_call,
}
