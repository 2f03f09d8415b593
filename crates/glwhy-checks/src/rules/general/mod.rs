//! What the registry alone can tell about any function.

rules! {
    negative_size,
    gl_error,
    internal_error,
}
