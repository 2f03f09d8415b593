//! Keeps a bug in this library away from the program.
//!
//! All of a hook's own work runs under one of these guards, or under the layer's, which covers each function of
//! `glwhy_layer::contexts`. The real function never does: it must run whatever has panicked, and a C++ exception that it
//! throws must reach the program.

use glwhy_layer::PanicGuard;

/// It also keeps the thread's last error for the program.
pub struct Guard(PanicGuard);

impl Guard {
    const fn new(part: &'static str) -> Self {
        Self(PanicGuard::new(part))
    }

    /// `None` if the part has panicked, now or earlier.
    pub fn run<R>(&self, work: impl FnOnce() -> R) -> Option<R> {
        let _error = glwhy_layer::keep_last_error();
        self.0.run(work)
    }
}

pub static START_UP: Guard = Guard::new("start-up");
pub static WRAPPING: Guard = Guard::new("wrapping functions");
pub static CONTEXTS: Guard = Guard::new("following contexts");
pub static SURFACES: Guard = Guard::new("measuring surfaces");
pub static FRAMES: Guard = Guard::new("following frames");

/// For work that the program depends on. A panic is reported, and the next time the work is tried again.
pub fn attempt<R>(part: &'static str, work: impl FnOnce() -> R) -> Option<R> {
    Guard::new(part).run(work)
}

/// Stands in for a bug in the tests: a debug build panics here while `GLWHY_FAIL_POINT` holds this name.
pub fn fail_point(name: &str) {
    if cfg!(debug_assertions) && std::env::var_os("GLWHY_FAIL_POINT").is_some_and(|wanted| wanted == name) {
        panic!("fail point {name}");
    }
}
