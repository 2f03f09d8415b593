//! Debug output, labels and groups.

rules! {
    driver_message,
    gl_call_in_debug_callback,
    debug_group_underflow,
    debug_group_never_popped,
    debug_text_too_long,
    bad_debug_filter,
    debug_errors_muted,
    debug_output_off,
}
