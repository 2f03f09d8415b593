//! Explains the black screen.
//!
//! Most frames cost one branch for each draw. A few are *surveyed*: their clears and draws go into a [`Ledger`], and
//! the draws that matter are *watched*, by reading the target before and after. A watched draw that leaves no mark is
//! repeated in the [`lab`] only on suspicion. When a frame ends, a [`verdict`] is drawn from its ledger, and waits in
//! the [`docket`] until no later frame has overturned it. After a blank frame, the next survey is a *hunt*, with a
//! larger budget.

mod bench;
mod budget;
mod docket;
mod frame;
mod hooks;
mod immediate;
mod lab;
mod ledger;
mod picture;
mod requests;
mod signs;
mod transfers;
mod unpresented;
mod verdict;
mod watch;

pub use hooks::{Drawable, drawable_is_current};
pub(crate) use hooks::{after, before, end_frame};
pub(crate) use transfers::is_transfer;

use bench::Bench;
use budget::Budget;
use docket::Docket;
use glwhy_checks::evidence::Rect;
use glwhy_report::events::{ObservationId, SiteId};
use glwhy_report::settings::{Probing, Settings};
use ledger::Ledger;
use requests::Requests;
use rustc_hash::{FxHashMap, FxHashSet};
use signs::SignReader;
use watch::{Results, Slot, Watch};

/// The probes of one context.
#[derive(Default)]
pub(crate) struct Probe {
    /// Set for good by `--probe off`, or by a driver that draws nothing.
    is_off: bool,
    wants_pictures: bool,
    requests: Requests,
    /// There is one while a frame is surveyed.
    ledger: Option<Ledger>,
    is_hunting: bool,
    watch: Option<Watch>,
    /// The calls of a watched draw, from its `glBegin` on.
    recording: Option<immediate::Recording>,
    budget: Budget,
    docket: Docket,
    observations: FxHashMap<docket::Key, ObservationId>,
    window: Option<Rect>,
    is_on_screen: bool,
    /// The handle of the drawable that `window` is the size of.
    drawable: usize,
    /// The frames that have ended.
    presented: u64,
    /// Those of them since the first draw.
    age: u64,
    /// The age at which the window was last seen to show something, or 0.
    shown: u64,
    blank: Option<frame::Blank>,
    is_control_done: bool,
    signs: SignReader,
    results: FxHashMap<Slot, Results>,
    /// Draws that are known not to fail by a tie in depth.
    untied: FxHashSet<Slot>,
    /// The clears that have reached the whole window.
    whole_clears: Vec<SiteId>,
}

impl Probe {
    pub fn new(settings: &Settings) -> Self {
        let is_off = settings.probe == Probing::Off && settings.why_draw.is_none();
        Self {
            is_off,
            wants_pictures: settings.pictures,
            requests: Requests::new(settings.why_draw.clone(), settings.probe == Probing::All),
            ledger: (!is_off).then(Ledger::default),
            budget: Budget::START,
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn is_surveying(&self) -> bool {
        self.ledger.is_some()
    }

    #[inline(always)]
    pub fn is_watching(&self) -> bool {
        self.watch.is_some()
    }

    /// What this frame has seen of a window of another size is of no use.
    fn has_new_window(&mut self) {
        if let Some(ledger) = self.ledger.as_mut().filter(|ledger| ledger.window().is_some()) {
            *ledger = Ledger { draws: ledger.draws, is_overrun: true, is_partial: true, ..Ledger::default() };
            self.results.clear();
        }
    }

    /// Nothing would take back what is held, so that goes too.
    fn stop(&mut self) {
        self.observations.values().copied().for_each(crate::reporter::withdraw);
        *self = Self { is_off: true, ..Self::default() };
    }

    /// Runs the control once. A driver that fails it turns the probes off.
    fn is_driver_sound(&mut self, bench: &Bench) -> bool {
        if !std::mem::replace(&mut self.is_control_done, true) {
            self.is_off = lab::driver_paints(&bench.undo) == Some(false);
        }
        !self.is_off
    }

    /// Programs are linked again and objects move, so what was found out long ago is found out anew.
    fn forget_results(&mut self) {
        self.signs = SignReader::default();
        self.results.clear();
        self.untied.clear();
    }
}
