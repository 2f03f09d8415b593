//! The kinds of context that tests use.

/// The context to ask for.
#[derive(Clone, Copy, Debug)]
pub enum Request {
    Core,
    CoreDebug,
    /// With `LOSE_CONTEXT_ON_RESET`.
    CoreRobust,
    /// Version 2.1 or later, with the fixed-function pipeline.
    Legacy,
    LegacyDebug,
    /// Through WGL, only some drivers give this.
    Es,
}
