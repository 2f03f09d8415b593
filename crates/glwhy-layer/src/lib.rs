//! Intercepts GL calls, hears of their errors, records history and runs the rules.
//!
//! A host (the preload library, or the `glwhy` crate) calls [`install`] once, hands out what [`wrap`] gives, and
//! tells of [`contexts`] and frames.
//!
//! Each folder imports only those after it: `entry`, `dispatch`, `analysis`, `replay`, `tracker`, `report`, `base`.
//!
//! Internal to glwhy: this crate's API may change in any release. Use the `glwhy` crate.

mod analysis;
mod base;
mod dispatch;
mod entry;
pub mod fork;
mod replay;
mod report;
mod tracker;

pub use analysis::blank_frame::Drawable;
pub use analysis::questions::hold_next_frame;
pub use base::guard::PanicGuard;
pub use base::host::{Host, Interpreter, Platform, lose};
pub use base::reentry::unobserved;
pub use base::sites::forget_code;
pub use base::static_tls::assume as assume_static_tls;
pub use base::system::{has_lost_threads, keep_last_error};
pub use dispatch::contexts::{self, drawable_is_current};
pub use dispatch::frames::{Window, end_frame};
pub use entry::{BEFORE_FIRST_CALL, wrap};

/// Sets the process's host, if it has none. Until then the layer's functions only pass calls on.
pub fn install(host: impl FnOnce() -> Host) {
    let _ = base::guard::ON_PANIC.set(report::report_panic);
    base::host::set_host(host);
}

#[cfg(test)]
mod tests {
    use super::*;
    use glwhy_protocol::counters::Counters;
    use glwhy_protocol::events::Event;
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
        let (faulty, sound) = (PanicGuard::new("faulty part"), PanicGuard::new("sound part"));
        assert_eq!(faulty.run(|| -> u8 { panic!("index out of bounds") }), None);
        assert_eq!((faulty.run(|| 1), sound.run(|| 2)), (None, Some(2)));
        let [finding] = &REPORTED.lock().unwrap()[..] else { panic!("expected one finding") };
        assert_eq!((&*finding.rule, &finding.notes[..]), ("internal-error", &["index out of bounds".to_owned()][..]));
        assert!(finding.message.contains("`faulty part`"));
    }
}
