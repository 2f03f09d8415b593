//! Around one draw of a surveyed frame: whether it leaves a mark and, on suspicion, why not.

use super::budget::{Budget, LARGE_TARGET};
use super::signs::Signs;
use super::workspace::Workspace;
use super::{InHand, Probes};
use crate::analysis::rules;
use crate::replay::picture;
use crate::replay::{self, Comparer, Experiment, Repeat, SampleCounter, UNTOUCHED};
use crate::report::Basis;
use glwhy_checks::evidence::{Evidence, Gate, Grounds, Obstacle, Probed, Rect};
use glwhy_checks::frame::{BLACK, Examined, Found, FrameLog, Pixels, is_same_colour};
use glwhy_checks::rules::invisible::{blank_window, output_black};
use glwhy_checks::{Check, Draw, Past};
use glwhy_gl::Family;
use glwhy_gl::consts::*;
use glwhy_report::{Picture, Severity, SiteId};
use std::hash::BuildHasher;

/// The first draws of a frame that are looked at for signs. So are as many more whose kind no survey has examined.
pub const MOST_DRAWS: u32 = 64;
/// The draws of a first frame that are counted while none is known to have left a mark.
const MOST_UNSEEN_DRAWS: u32 = 1024;
/// The misses of one target that a blank frame follows up, and the draws to the window that it watches.
const MOST_MISSES: usize = 8;
const MOST_WATCHED: u32 = 32;
const MOST_PACED_MISSES: usize = 4;

/// One draw of a frame, in one state. While this stays the same, so do the results of experiments, as a rule.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slot {
    site: SiteId,
    ordinal: u32,
    state: u64,
    has_marked: bool,
}

/// What experiments showed, with the draw's picture.
pub type Results = (Evidence, Option<Picture>);

/// A draw that is running.
pub struct Watch {
    pub past: Past,
    target: usize,
    slot: Slot,
    signs: Signs,
    /// Whether it is watched because its target may stay blank.
    is_open: bool,
    /// Whether the user asked for it.
    is_forced: bool,
    /// Whether the state alone shows that it leaves no mark.
    is_blocked: bool,
    before: Option<Pixels>,
    early: Option<Results>,
}

/// What the real draw did to its target.
#[derive(Default)]
struct Mark {
    marked: Option<bool>,
    /// Whether all that it is seen to have changed is now black.
    is_black: bool,
    after: Option<Pixels>,
}

fn slot(draw: &Draw, past: &Past, ordinal: u32) -> Slot {
    let gates = [Gate::ClipPlanes, Gate::Culling, Gate::Scissor, Gate::AlphaTest].map(|gate| draw.switches_of(gate));
    let state = (gates, draw.culls_clockwise(), draw.depth_test(), draw.stencil_test(), draw.is_blending());
    let state = rustc_hash::FxBuildHasher.hash_one((state, draw.program().map(|it| it.name)));
    Slot { site: past.site, ordinal, state, has_marked: false }
}

impl Probes {
    /// Counts a draw of a surveyed frame, and tells whether [`Self::before_draw`] wants it.
    pub fn counts_draw(&mut self, kind: u64, site: SiteId) -> bool {
        let Some(log) = &mut self.log else { return false };
        log.draws = log.draws.saturating_add(1);
        let may_be_blank = || self.shown == 0 && log.draws <= MOST_UNSEEN_DRAWS && log.is_unmarked();
        let is_unseen = self.coverage.is_unseen(kind);
        let is_extra = log.draws > MOST_DRAWS && is_unseen && log.unseen_draws < MOST_DRAWS && log.draws != u32::MAX;
        let is_followed = log.draws <= MOST_DRAWS || is_extra;
        let is_wanted = is_followed || self.is_hunting || self.requests.any_in(self.presented + 1) || may_be_blank();
        log.unseen_draws += u32::from(is_extra);
        log.is_overrun |= !is_wanted;
        self.in_hand = InHand { kind, site, is_unseen, is_followed };
        if !is_followed {
            self.second_look.miss(site);
        }
        self.coverage.note_surveyed(kind, is_followed);
        is_wanted
    }

    /// Whether a hunt in a target of this size is spread over frames. A program that has shown something may only be
    /// fading out, and must not stutter.
    fn is_paced(&self, area: &Rect) -> bool {
        self.is_hunting && self.shown > 0 && area.area() >= LARGE_TARGET
    }

    /// Whether the budget allows something for the draw in hand. An unseen kind that it does not stays unseen.
    fn spend(&mut self, cost: impl FnOnce(&mut Budget) -> bool) -> bool {
        let InHand { kind, site, is_unseen, .. } = self.in_hand;
        let is_allowed = (is_unseen || !self.is_for_unseen) && cost(&mut self.budget);
        if !is_allowed {
            self.second_look.miss(site);
        }
        if is_unseen && !is_allowed {
            self.coverage.note_refused(kind);
        }
        is_allowed
    }

    /// `repeat` is for experiments that must come before the draw.
    pub fn before_draw(&mut self, workspace: &Workspace, draw: &Draw, past: Past, repeat: Repeat) {
        let Some(mut log) = self.log.take() else { return };
        self.watch = self.begin_watch(&mut log, workspace, draw, past, repeat);
        if self.watch.is_none() {
            self.hold_first_verdict(&log, workspace);
        }
        self.log = Some(log);
    }

    fn begin_watch(
        &mut self,
        log: &mut FrameLog,
        workspace: &Workspace,
        draw: &Draw,
        past: Past,
        repeat: Repeat,
    ) -> Option<Watch> {
        workspace.withdraw(Basis::Undrawn, &[]);
        let index = workspace.current_target(log);
        log.is_overrun |= index.is_none();
        let index = index?;
        log.note_draw(index, |texture| draw.textures().iter().any(|sampled| sampled.texture.name == texture));
        let target = &mut log.targets[index];
        let is_window = target.surface.is_window();
        let is_early = self.in_hand.is_followed;
        let is_forced = self.requests.wants(workspace, draw, &past);
        // A display list may change any state before it draws.
        let is_list = matches!(draw.call.family(), Family::CallList | Family::CallLists);
        let plain = draw.plain_obstacle(&target.area).filter(|_| !is_list);
        let most_misses = if self.is_paced(&target.area) { MOST_PACED_MISSES } else { MOST_MISSES };
        let is_unmarked = target.marked_by.is_none() && target.misses.len() < most_misses;
        let is_open = target.surface.has_colour()
            && match self.is_hunting {
                true => is_unmarked || (is_window && target.marked_by.is_some() && target.draws < MOST_WATCHED),
                false => is_unmarked && (self.shown == 0 || (is_window && target.has_partial_clear())),
            };
        target.is_stencil_written |= is_early && draw.writes_stencil();
        let may_write = plain.is_none() || matches!(plain, Some(Obstacle::ColourMask | Obstacle::DrawBuffer));
        let signs =
            if is_early && may_write { self.signs.read(draw, target, &mut log.shapes) } else { Signs::default() };
        let is_idle = plain == Some(Obstacle::RasterizerDiscard)
            || (plain == Some(Obstacle::ColourMask) && target.surface.has_colour() && !draw.writes_depth());
        let is_wanted = is_open || is_forced || signs.any() || (is_early && is_idle);

        let can_mark = plain.is_none() && target.surface.has_colour();
        let is_affordable = is_open && (self.is_hunting || target.draws == 0) || is_forced;
        let (is_fresh, known) = (target.is_fresh, if can_mark { target.contents.take() } else { None });
        let mut before = None;
        if can_mark && is_wanted {
            if is_affordable || self.spend(|budget| budget.spend_on_reading(&target.area, is_fresh)) {
                let reader = || workspace.reader(target.surface, target.area);
                before = known
                    .or_else(|| if is_fresh { reader()?.corner().map(Pixels::Uniform) } else { reader()?.whole() });
            } else {
                log.is_partial = true;
            }
        }
        if can_mark {
            target.cleared_to = target.cleared_to.or(before.as_ref().filter(|_| is_fresh).and_then(Pixels::uniform));
            (target.draws, target.is_fresh) = (target.draws + 1, false);
            target.unwatched += u32::from(!is_wanted);
            target.last_drawn = Some(past.clone());
        }
        if !is_wanted {
            if may_write && draw.writes_depth() {
                target.depth_writer = Some(past);
            }
            return None;
        }
        let (slot, is_blocked) = (slot(draw, &past, log.draws), plain.is_some());
        let mut watch = Watch { past, target: index, slot, signs, is_open, is_forced, is_blocked, before, early: None };
        // Whether old depths do harm under a lenient function shows only before the draw adds its own.
        let is_stale_unproved = watch.signs.stale.as_ref().is_some_and(|stale| stale.attempt.is_none())
            && matches!(draw.depth_test(), Some(GL_LEQUAL | GL_GEQUAL));
        if repeat.is_ok() && (is_forced || (is_stale_unproved && !is_blocked)) {
            watch.early = Some(self.experiment(log, workspace, draw, &watch, repeat, true));
        }
        Some(watch)
    }

    /// Runs the experiments, unless they were run before or cannot be.
    fn experiment(
        &mut self,
        log: &mut FrameLog,
        workspace: &Workspace,
        draw: &Draw,
        watch: &Watch,
        repeat: Repeat,
        is_early: bool,
    ) -> Results {
        if let Some(known) = self.results.get(&watch.slot).filter(|_| !watch.is_forced) {
            return known.clone();
        }
        let target = &log.targets[watch.target];
        let mut evidence = Evidence { is_early, ..Evidence::default() };
        let repeat = repeat.and_then(|repeat| match replay::refusal(draw) {
            Some(reason) => Err(reason),
            None if !self.is_driver_sound(workspace) => Err("the driver draws nothing"),
            None if watch.is_forced => Ok(repeat),
            None if self.is_paced(&target.area) && self.budget.has_experiments() && self.pace.defers() => {
                log.is_partial = true;
                self.second_look.miss(watch.past.site);
                Err("its experiments wait for the next frame")
            }
            None if self.spend(Budget::spend_on_experiment) => Ok(repeat),
            None => {
                log.is_partial = true;
                Err("the experiments for this frame were used up by earlier draws")
            }
        });
        let Ok(repeat) = repeat else { return (Evidence { refusal: repeat.err(), ..evidence }, None) };
        let (framebuffer, area, can_read) =
            (target.surface.framebuffer, target.area, workspace.can_read(target.surface));
        let (undo, wants_picture) = (workspace.undo.nested(), self.wants_pictures);
        let experiment = Experiment { undo, draw, repeat, framebuffer, area, can_read, wants_picture };
        let lifted = experiment.examine(
            &mut evidence,
            watch.before.as_ref(),
            watch.is_forced && (watch.is_blocked || self.requests.is_asked()),
        );
        if let Some(tests) = evidence.tests.as_mut().filter(|it| it.if_equal_passed > Some(0)) {
            let surface = target.surface;
            let comparer = Comparer { context: &workspace.context, draw, repeat, is_late: false, surface, area };
            tests.if_equal_changed = comparer.changed_if_equal();
        }
        evidence.refusal = lifted.is_none().then_some("this context gives no scratch target to draw into");
        let picture = lifted.filter(|lifted| !lifted.is_empty()).and_then(|lifted| {
            let checker =
                |at: usize| [64 + 32 * ((at % area.width as usize / 8 + at / area.width as usize / 8) % 2) as u8; 4];
            let pixel = |at: usize| if lifted[at] == UNTOUCHED { checker(at) } else { lifted[at] };
            picture("The draw alone, with every test and mask lifted", area, pixel)
        });
        self.results.insert(watch.slot, (evidence.clone(), picture.clone()));
        (evidence, picture)
    }

    fn measure(workspace: &Workspace, log: &FrameLog, watch: &Watch, wants_whole: bool) -> Option<Mark> {
        let (target, before) = (&log.targets[watch.target], watch.before.as_ref()?);
        let reader = workspace.reader(target.surface, target.area)?;
        let changed = before.uniform().and_then(|colour| reader.glance(colour));
        let is_black = changed.as_ref().is_some_and(|it| it.iter().all(|&pixel| is_same_colour(pixel, BLACK)));
        if changed.is_some() && !wants_whole {
            return Some(Mark { marked: Some(true), is_black, after: None });
        }
        let after = reader.whole()?;
        let is_black = is_black || after.uniform().is_some_and(|colour| is_same_colour(colour, BLACK));
        Some(Mark { marked: Some(!after.looks_like(before)), is_black, after: Some(after) })
    }

    /// `draw` is the watched one, which has run. `is_explained` if it failed, or if another rule reported on it.
    pub fn after_draw(
        &mut self,
        workspace: &Workspace,
        draw: &Draw,
        mut watch: Watch,
        repeat: Repeat,
        is_explained: bool,
    ) {
        let Some(mut log) = self.log.take() else { return };
        let is_window = log.targets[watch.target].surface.is_window();
        let mark = match watch.is_blocked {
            true => Mark { marked: Some(false), ..Mark::default() },
            false => Self::measure(workspace, &log, &watch, is_window && self.is_hunting).unwrap_or_default(),
        };
        watch.slot.has_marked = mark.marked == Some(true);
        log.is_explained |= is_explained && (mark.marked != Some(true) || mark.is_black || !is_window);
        log.has_hidden_output |= watch.is_open && draw.has_hidden_output();
        let results = watch.early.take().unwrap_or_else(|| {
            let is_due =
                watch.is_forced || (!is_explained && self.suspects(&log, workspace, draw, &watch, &mark, repeat));
            if is_due { self.experiment(&mut log, workspace, draw, &watch, repeat, false) } else { Results::default() }
        });
        if !is_explained || watch.is_forced {
            self.conclude(&mut log, workspace, draw, &watch, (&mark, results), is_explained);
        }
        if mark.marked == Some(true) {
            self.signs.shown(draw);
        }
        record(&mut log, draw, watch, mark);
        self.hold_first_verdict(&log, workspace);
        self.log = Some(log);
    }

    /// Whether there is reason enough for experiments.
    fn suspects(
        &mut self,
        log: &FrameLog,
        workspace: &Workspace,
        draw: &Draw,
        watch: &Watch,
        mark: &Mark,
        repeat: Repeat,
    ) -> bool {
        let target = &log.targets[watch.target];
        // Two causes are enough for one target, and leave the budget to the others.
        let causes = target.misses.iter().filter(|miss| !miss.is_side_pass && miss.obstacle.is_some()).count();
        let is_first = watch.is_open && target.marked_by.is_none() && causes < 2;
        // A first frame's passes into textures often leave no mark, and a blank window would bring them up again.
        let is_urgent = self.is_hunting || target.surface.is_window() || workspace.is_headless();
        match mark.marked {
            _ if watch.is_blocked => false,
            None => is_first && self.is_hunting,
            Some(true) if mark.is_black && target.surface.is_window() && watch.is_open => {
                self.is_hunting || (draw.program().is_some() && !draw.is_blending() && !draw.has_constant_colour())
            }
            Some(true) => watch.signs.half_sets_blending,
            Some(false) if (is_first && is_urgent) || watch.signs.calls_for_experiment() => true,
            Some(false) if !watch.signs.may_tie || self.untied.contains(&watch.slot) => false,
            Some(false) => {
                let Ok(repeat) = repeat else { return false };
                if self.results.contains_key(&watch.slot) {
                    return true;
                } else if replay::refusal(draw).is_some() || !self.spend(Budget::spend_on_trial) {
                    return false;
                }
                let counter = SampleCounter { undo: workspace.undo.nested(), draw, repeat };
                let is_tied = counter.passes_if_equal() == Some(true);
                self.untied.extend((!is_tied).then_some(watch.slot));
                is_tied
            }
        }
    }

    /// Puts the evidence to the rules, and files what they say.
    fn conclude(
        &mut self,
        log: &mut FrameLog,
        workspace: &Workspace,
        draw: &Draw,
        watch: &Watch,
        (mark, results): (&Mark, Results),
        is_explained: bool,
    ) {
        let (target, (measured, picture)) = (&log.targets[watch.target], results);
        let evidence = Evidence {
            target: target.area,
            marked: mark.marked,
            clears: target.clears.clone(),
            depth_writer: target.depth_writer.clone(),
            stale: watch.signs.stale.clone(),
            mirror: watch.signs.mirror.clone(),
            ..measured
        };
        let probed = Probed::new(draw, &evidence);
        let first_rule = |probed: &Probed| {
            rules::run(|check| if let Check::OnProbe(explain) = check { explain(probed) } else { None }).next()
        };
        let mut found = probed.explain(first_rule).map(|explained| Found::at(&watch.past, explained));
        if let Some(found) = &mut found {
            found.diagnosis.finding.pictures.extend(picture.clone());
            found.diagnosis.finding.groups = draw.history.groups.iter().map(|(name, _)| name.clone()).collect();
        }
        if watch.is_forced {
            self.requests.answer(workspace, &probed, &watch.past, (found.as_ref(), is_explained), picture);
        }
        let is_black = found.as_ref().is_some_and(|found| std::ptr::eq(found.rule, &output_black::RULE));
        match found.clone().filter(|found| found.grounds == Grounds::Specific) {
            _ if is_explained => return,
            Some(specific) if is_black => log.silhouette = log.silhouette.take().or(Some(specific)),
            Some(specific) => log.add_specific(specific),
            None => {}
        }
        let target = &mut log.targets[watch.target];
        if matches!(probed.obstacle, Some(Obstacle::SameColour | Obstacle::Blending)) && draw.writes_depth() {
            target.depth_writer = Some(watch.past.clone());
        }
        if !watch.is_open || (mark.marked != Some(false) && found.is_none()) {
            return;
        }
        let is_side_pass = matches!(probed.obstacle, Some(Obstacle::ColourMask | Obstacle::DrawBuffer))
            || draw.side_output().is_some()
            || probed.obstacle == Some(Obstacle::RasterizerDiscard)
            || (draw.stencil_test() == Some(GL_NEVER) && draw.writes_stencil());
        if found.is_none()
            && !is_side_pass
            && probed.obstacle != Some(Obstacle::SameColour)
            && target.surface.is_window()
        {
            let mut diagnosis = blank_window::diagnosis(&probed).at(&watch.past);
            diagnosis.severity = (draw.has_hidden_output() || draw.is_conditional()).then_some(Severity::Note);
            found = Some(Found::new(&blank_window::RULE, diagnosis, Grounds::Passing));
        }
        target.misses.push(Examined { obstacle: probed.obstacle, found, is_side_pass });
    }
}

/// Notes what the draw did to its target, for those that follow.
fn record(log: &mut FrameLog, draw: &Draw, watch: Watch, mark: Mark) {
    let target = &mut log.targets[watch.target];
    if draw.writes_depth() && (mark.marked != Some(false) || draw.masks_colour()) {
        target.depth_writer = Some(watch.past.clone());
    }
    if watch.is_blocked {
        return;
    }
    target.unwatched += u32::from(mark.marked.is_none() && target.misses.is_empty());
    if mark.marked == Some(true) {
        let flattens = watch.before.is_some_and(|it| it.uniform().is_none())
            && mark.after.as_ref().is_some_and(|after| after.uniform().is_some());
        if let Some(drawn) = target.marked_by.clone().filter(|_| flattens && target.surface.is_window()) {
            log.erased = Some((drawn, watch.past.clone()));
        }
        target.has_bright_mark |= !mark.is_black;
        target.marked_by.get_or_insert(watch.past);
    }
    target.contents = mark.after;
}
