//! Keeps a bug in glwhy away from the program.

use crate::reporter;
use glwhy_checks::Diagnosis;
use glwhy_checks::rules::general::internal_error;
use glwhy_report::events::SiteId;
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A part of the layer that is switched off when it panics.
pub(crate) struct Fuse {
    part: &'static str,
    blown: AtomicBool,
}

impl Fuse {
    pub const fn new(part: &'static str) -> Self {
        Self { part, blown: AtomicBool::new(false) }
    }

    pub fn is_blown(&self) -> bool {
        self.blown.load(Relaxed)
    }

    /// `None` if the part is off, or panics now.
    #[inline(always)]
    pub fn run<R>(&self, work: impl FnOnce() -> R) -> Option<R> {
        if self.is_blown() {
            return None;
        }
        catch_unwind(AssertUnwindSafe(work)).map_err(|panic| self.blow(&*panic)).ok()
    }

    #[cold]
    fn blow(&self, panic: &(dyn Any + Send)) {
        if self.blown.swap(true, Relaxed) {
            return;
        }
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let diagnosis = Diagnosis::new(format!("a bug in glwhy switched off `{}` for the rest of this run", self.part))
            .note_if(text)
            .help("this is not the program's fault; please report it to glwhy's maintainers")
            .distinct(self.part);
        let _ = catch_unwind(AssertUnwindSafe(|| reporter::report_alone(&internal_error::RULE, diagnosis, SiteId(0))));
    }
}

/// Locks even after a panic: what the layer guards is history, which is still of use when it is a little stale.
#[inline]
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::Fuse;
    use crate::{Host, Platform, install};
    use glwhy_report::counters::Counters;
    use glwhy_report::events::Event;
    use std::sync::Mutex;

    static REPORTED: Mutex<Vec<glwhy_report::Finding>> = Mutex::new(Vec::new());
    static COUNTERS: Counters = Counters::new();

    struct Recording;

    impl Platform for Recording {
        fn send(&self, event: Event) {
            if let Event::Report(_, observation) = event {
                REPORTED.lock().unwrap().push(observation.finding);
            }
        }
    }

    #[test]
    fn a_panic_switches_off_its_own_part_and_is_reported_once() {
        let (platform, settings) = (Box::new(Recording), Default::default());
        install(|| Host { platform, counters: &COUNTERS, settings, sees_every_call: true, interpreter: None });
        let (faulty, sound) = (Fuse::new("faulty part"), Fuse::new("sound part"));
        assert_eq!(faulty.run(|| -> u8 { panic!("index out of bounds") }), None);
        assert_eq!((faulty.run(|| 1), sound.run(|| 2)), (None, Some(2)));
        let [finding] = &REPORTED.lock().unwrap()[..] else { panic!("expected one finding") };
        assert_eq!((&*finding.rule, &finding.notes[..]), ("internal-error", &["index out of bounds".to_owned()][..]));
        assert!(finding.message.contains("`faulty part`"));
    }
}
