//! The names and lifetimes of objects.

mod names;

rules! {
    name_is_zero,
    shader_program_mix_up,
    deleted_object,
    name_only_reserved,
    object_of_other_context,
    name_never_made,
    bad_include_path,
    deleted_name_reused,
    delete_ignored,
    object_leak,
    objects_left_alive,
}
