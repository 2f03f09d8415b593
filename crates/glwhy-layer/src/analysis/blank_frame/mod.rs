//! Explains the black screen.
//!
//! Most frames cost one branch for each draw. A few are *surveyed*: their clears and draws go into a [`FrameLog`], and
//! the draws that matter are *watched*, by reading the target before and after. A watched draw that leaves no mark is
//! repeated, by [`replay`], only on suspicion. When a frame ends, its log gives a verdict, which is held until no later
//! frame has overturned it. After a blank frame, the next survey is a *hunt*, with a larger budget.

mod budget;
mod coverage;
mod draw_question;
mod frame;
mod hooks;
mod requests;
mod second_look;
mod signs;
mod transfers;
mod unpresented;
mod watch;
mod workspace;

pub use hooks::Drawable;
pub use transfers::is_transfer;

use crate::replay::{Recording, Window};
use budget::{Budget, Pace};
use coverage::Coverage;
use glwhy_checks::frame::FrameLog;
use glwhy_protocol::settings::{Probing, Settings};
use glwhy_report::SiteId;
use requests::Requests;
use rustc_hash::{FxHashMap, FxHashSet};
use second_look::SecondLook;
use signs::SignReader;
use watch::{Results, Slot, Watch};
use workspace::Workspace;

/// The draw that a survey has in hand.
#[derive(Clone, Copy, Default)]
struct InHand {
    kind: u64,
    site: SiteId,
    is_unseen: bool,
    /// Whether it is looked at for signs.
    is_followed: bool,
}

/// The probes of one context.
#[derive(Default)]
pub struct Probes {
    /// Set for good by `--probe off`, or by a driver that draws nothing.
    is_off: bool,
    wants_pictures: bool,
    requests: Requests,
    /// There is one while a frame is surveyed.
    log: Option<FrameLog>,
    is_hunting: bool,
    watch: Option<Watch>,
    /// The calls of a watched draw, from its `glBegin` on.
    recording: Option<Recording>,
    budget: Budget,
    pace: Pace,
    coverage: Coverage,
    second_look: SecondLook,
    /// The count of kinds that were passed over, as the collector was last told it.
    passed_over_told: usize,
    /// Whether this survey spends its budget only on kinds of draw that none has examined.
    is_for_unseen: bool,
    in_hand: InHand,
    /// The rule and site of the verdict on a frame that has not ended.
    first_verdict: Option<(&'static str, Option<SiteId>)>,
    pub window: Window,
    /// The handle of the drawable whose size history has.
    drawable: usize,
    /// The frames that have ended.
    presented: u64,
    /// Those of them since the first draw.
    age: u64,
    /// The age at which the window was last seen to show something, or 0.
    shown: u64,
    blank: Option<frame::Blank>,
    signs: SignReader,
    results: FxHashMap<Slot, Results>,
    /// Draws that are known not to fail by a tie in depth.
    untied: FxHashSet<Slot>,
    /// The clears that have reached the whole window.
    whole_clears: Vec<SiteId>,
}

impl Probes {
    pub fn new(settings: &Settings) -> Self {
        let is_off = settings.probe == Probing::Off && settings.why_draw.is_empty();
        Self {
            is_off,
            wants_pictures: settings.pictures,
            requests: Requests::new(settings),
            log: (!is_off).then(FrameLog::default),
            budget: Budget::START,
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn is_surveying(&self) -> bool {
        self.log.is_some()
    }

    #[inline(always)]
    pub fn is_watching(&self) -> bool {
        self.watch.is_some()
    }

    /// What this frame has seen of a window of another size is of no use.
    fn has_new_window(&mut self) {
        if let Some(log) = self.log.as_mut().filter(|log| log.window().is_some()) {
            *log = FrameLog { draws: log.draws, is_overrun: true, is_partial: true, ..FrameLog::default() };
            self.results.clear();
            self.second_look.miss_all();
        }
    }

    /// A driver that fails the control turns the probes off.
    fn is_driver_sound(&mut self, workspace: &Workspace) -> bool {
        self.is_off |= !workspace.driver_paints();
        !self.is_off
    }

    /// Programs are linked again and objects move, so what was found out long ago is found out anew.
    fn forget_results(&mut self) {
        self.signs = SignReader::default();
        self.results.clear();
        self.untied.clear();
    }
}
