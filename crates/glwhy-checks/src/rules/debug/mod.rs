//! Debug output, labels and groups.

rules! {
    driver_message,
    gl_call_in_debug_callback,
}
