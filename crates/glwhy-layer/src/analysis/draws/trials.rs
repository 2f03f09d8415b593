//! Puts warnings about draws to their experiments, within a budget, and remembers what came of them.

use crate::base::host::host;
use crate::replay::{self, Comparer, ProbeContext, Repeat};
use glwhy_checks::evidence::{Outcome, Proof, Trial, Untried};
use glwhy_checks::history::{Part, Setting};
use glwhy_checks::{Diagnosis, Draw, Rule};
use glwhy_gl::consts::*;
use glwhy_protocol::settings::Probing;
use glwhy_report::Severity;
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// One signature stands for many objects, so a few of its draws are tried at once. One that covers no pixel says
/// little, and counts for less. So does one that is compared with those before it.
const FIRST_TRIES: u32 = 12;
const TRY_OF_SEEN_DRAW: u32 = 4;
/// Setting an experiment up costs as much as this many pixels.
const LEAST_PIXELS: u64 = 256 * 1024;
/// The pixels that experiments may take at first, and those that each frame adds: for warnings that have other evidence,
/// and for suspicions.
const ALLOWANCES: [(u64, u64); 2] = [(32 << 20, 32 << 10), (24 << 20, 8 << 10)];
/// Past this it starts afresh, which costs only experiments.
const MAX_RECORDS: usize = 16_384;

/// A rule's name and a draw's signature.
type Key = (&'static str, u64);

struct Record {
    outcome: Outcome,
    tries: u32,
    frame: u64,
}

#[derive(Default)]
pub struct Trials {
    records: FxHashMap<Key, Record>,
    /// By allowance.
    spent: [u64; 2],
    /// The depths of the draws that were tried with a depth buffer, with the frame and the last clear or bind.
    nearest: ((u64, u64), Vec<f32>),
}

/// The experiment that a diagnosis must pass, if any.
pub fn trial_of(rule: &Rule, diagnosis: &Diagnosis, is_dispatch: bool) -> Option<Trial> {
    match &diagnosis.proof {
        // Without its experiment, such a suspicion is not even a note.
        Proof::Trial(trial) if trial.untried == Untried::Dropped => Some((**trial).clone()),
        _ if diagnosis.severity.unwrap_or(rule.info.severity) != Severity::Warning => None,
        Proof::Shows if !is_dispatch => Some(Trial::shows()),
        Proof::Trial(trial) => Some((**trial).clone()),
        _ => None,
    }
}

/// Notes that this thread draws, and tells whether no other has.
pub fn is_only_drawing_thread() -> bool {
    static DRAWING: AtomicUsize = AtomicUsize::new(0);
    const SEVERAL: usize = 1;
    thread_local!(static MARK: u8 = const { 0 });
    let own = MARK.with(|mark| std::ptr::from_ref(mark).addr());
    let next = |known| Some(if known == 0 || known == own { own } else { SEVERAL });
    DRAWING.fetch_update(Relaxed, Relaxed, next).is_ok_and(|known| known == 0 || known == own)
}

fn allowance_of(trial: &Trial) -> usize {
    usize::from(trial.untried != Untried::Warning)
}

impl Trials {
    /// What is known, unless an experiment is due.
    pub fn known(&self, key: Key, trial: &Trial, frame: u64) -> Option<Outcome> {
        let record = self.records.get(&key);
        let is_settled = |it: &&Record| {
            matches!(it.outcome, Outcome::Harm(_)) || (it.tries >= FIRST_TRIES && frame < 4 * it.frame + 16)
        };
        let (at_first, each_frame) = ALLOWANCES[allowance_of(trial)];
        if host().is_none_or(|host| host.settings.probe == Probing::Off) {
            Some(Outcome::Untried("experiments are turned off"))
        } else if self.spent[allowance_of(trial)] >= at_first + each_frame * frame {
            Some(record.map_or(Outcome::Untried("the budget for experiments was used up"), |it| it.outcome))
        } else {
            record.filter(is_settled).map(|it| it.outcome)
        }
    }

    /// Whether the next draw with this signature should be tried too.
    pub fn wants_next(&self, key: Key, trial: &Trial, frame: u64) -> bool {
        self.records.contains_key(&key) && self.known(key, trial, frame).is_none()
    }

    /// `is_late` if the real draw has run.
    pub fn run<'a>(
        &mut self,
        key: Key,
        trial: &Trial,
        context: &ProbeContext<'a>,
        draw: (&Draw<'a>, Repeat, bool),
    ) -> Outcome {
        let (outcome, is_seen) = self.compare(trial, context, draw).unwrap_or_else(|why| (Outcome::Untried(why), true));
        if self.records.len() >= MAX_RECORDS {
            self.records.clear();
        }
        let earlier = self.records.get(&key).map(|it| it.tries).filter(|&tries| tries < FIRST_TRIES);
        let tries = earlier.unwrap_or(0) + if is_seen && !trial.adds_depth() { TRY_OF_SEEN_DRAW } else { 1 };
        self.records.insert(key, Record { outcome, tries, frame: context.view.history.frame });
        outcome
    }

    /// Also tells whether the draw covers any pixel.
    fn compare<'a>(
        &mut self,
        trial: &Trial,
        context: &ProbeContext<'a>,
        (draw, repeat, is_late): (&Draw<'a>, Repeat, bool),
    ) -> Result<(Outcome, bool), &'static str> {
        let (repeat, mut changes) = (repeat?, trial.changes.iter().flatten());
        replay::refusal(draw).map_or(Ok(()), Err)?;
        if changes.any(replay::is_shared) && !is_only_drawing_thread() {
            return Err("another thread may be drawing with the same objects");
        } else if !context.driver_paints() {
            return Err("the driver draws nothing");
        }
        let surface = context.surface();
        let area = context.area(surface).ok_or("its target is too large, or of unknown size")?;
        let comparer = Comparer { context, draw, repeat, is_late, surface, area };
        let writes = comparer.writes_colour() || draw.writes_depth() || draw.writes_stencil();
        if !writes || draw.is_on(GL_RASTERIZER_DISCARD) {
            return Ok((Outcome::Harmless, false));
        }
        if trial.adds_depth() {
            self.forget_other_depths(draw);
        }
        let (mut pixels, mut is_seen) = (0, false);
        for variant in trial.variants() {
            self.spent[allowance_of(trial)] += LEAST_PIXELS.max(area.area() as u64);
            let comparison = comparer.compare(&variant, &mut self.nearest.1)?;
            (pixels, is_seen) = (trial.pixels_at_stake(&comparison), comparison.as_is.pixels > 0);
            if pixels > 0 {
                break;
            }
        }
        match pixels {
            0 if is_seen && !comparer.sees_all() => Err("a scratch target cannot hold all that it writes"),
            0 => Ok((Outcome::Harmless, is_seen)),
            pixels => Ok((Outcome::Harm(pixels), is_seen)),
        }
    }

    fn forget_other_depths(&mut self, draw: &Draw) {
        let clear = |bit| draw.framebuffer().history()?.part(Part::Cleared(bit));
        let starts =
            [clear(GL_DEPTH_BUFFER_BIT), clear(GL_COLOR_BUFFER_BIT), draw.history.set(Setting::DrawFramebuffer)];
        let pass = (draw.history.frame, starts.into_iter().flatten().map(|past| past.order).max().unwrap_or(0));
        if self.nearest.0 != pass {
            self.nearest = (pass, Vec::new());
        }
    }
}
