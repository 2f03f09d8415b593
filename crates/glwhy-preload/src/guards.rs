//! Keeps a bug in this library away from the program.
//!
//! All of a hook's own work runs under one of these guards, or under the layer's, which covers each function of
//! `glwhy_layer::contexts`. The real function never does: it must run whatever has panicked, and a C++ exception that it
//! throws must reach the program.

use glwhy_layer::PanicGuard;

pub static START_UP: PanicGuard = PanicGuard::new("start-up");
pub static WRAPPING: PanicGuard = PanicGuard::new("wrapping functions");
pub static CONTEXTS: PanicGuard = PanicGuard::new("following contexts");
pub static SURFACES: PanicGuard = PanicGuard::new("measuring surfaces");
pub static FRAMES: PanicGuard = PanicGuard::new("following frames");

/// For work that the program depends on. A panic is reported, and the next time the work is tried again.
pub fn attempt<R>(part: &'static str, work: impl FnOnce() -> R) -> Option<R> {
    PanicGuard::new(part).run(work)
}

/// Stands in for a bug in the tests: a debug build panics here while `GLWHY_FAIL_POINT` holds this name.
pub fn fail_point(name: &str) {
    if cfg!(debug_assertions) && std::env::var_os("GLWHY_FAIL_POINT").is_some_and(|wanted| wanted == name) {
        panic!("fail point {name}");
    }
}
