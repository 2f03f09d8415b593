//! Keeps a bug in glwhy away from the program.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Is told the part that panicked, and the panic's text.
pub static ON_PANIC: OnceLock<fn(&'static str, Option<&str>)> = OnceLock::new();

/// A part of glwhy that is switched off when it panics.
pub struct PanicGuard {
    part: &'static str,
    is_disabled: AtomicBool,
}

impl PanicGuard {
    pub const fn new(part: &'static str) -> Self {
        Self { part, is_disabled: AtomicBool::new(false) }
    }

    #[inline(always)]
    pub fn is_disabled(&self) -> bool {
        self.is_disabled.load(Relaxed)
    }

    /// `None` if the part is off, or panics now.
    #[inline(always)]
    pub fn run<R>(&self, work: impl FnOnce() -> R) -> Option<R> {
        if self.is_disabled() {
            return None;
        }
        catch_unwind(AssertUnwindSafe(work)).map_err(|panic| self.disable(panic)).ok()
    }

    #[cold]
    #[inline(never)]
    fn disable(&self, panic: Box<dyn Any + Send>) {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        if let (false, Some(report)) =
            (self.is_disabled.swap(true, Relaxed) || super::system::has_lost_threads(), ON_PANIC.get())
        {
            let _ = catch_unwind(|| report(self.part, text));
        }
    }
}
