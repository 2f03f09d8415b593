//! The last request for a context that was refused in the target's name. It counts only if the program then gives up.

use crate::base::host;
use crate::report::{self, Step};
use glwhy_checks::rules::target::context_not_on_target;
use glwhy_protocol::events::ObservationId;
use glwhy_report::SiteId;
use glwhy_target::Request;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

const NONE: u32 = u32::MAX;
static HELD: AtomicU32 = AtomicU32::new(NONE);

pub fn note_refusal(request: Request, site: SiteId) -> Option<()> {
    withdraw();
    let diagnosis =
        context_not_on_target::refusal(request, host::target()?).provisional().distinct(request.to_string());
    HELD.store(report::report_alone(&context_not_on_target::RULE, diagnosis, site)?.0, Relaxed);
    Some(())
}

pub fn withdraw() {
    let held = HELD.swap(NONE, Relaxed);
    if held != NONE {
        report::take_step(ObservationId(held), Step::Withdraw);
    }
}
