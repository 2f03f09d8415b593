//! Runs the rules on draws and dispatches.
//!
//! Running all rules takes as long as some dozens of draws. So each draw first gets a [`signature`], which sums up
//! whatever the rules could object to, and the rules see a draw when its signature is new.

mod schedule;
mod signature;
mod trials;

pub use signature::{DrawForm, UniformForm};

use super::rules;
use crate::base::call::InterceptedCall;
use crate::base::floats::Oddity;
use crate::base::host::send;
use crate::replay::{ProbeContext, Recording, Repeat, Window, obstacle_to_repeating, with_repeat};
use crate::report::{self, Basis, Origin, Patience, Reporter, name_of};
use crate::tracker::Tracker;
use glwhy_checks::evidence::{Outcome, Trial};
use glwhy_checks::{Call, Check, Diagnosis, Draw, Past, Rule, Subject};
use glwhy_gl::Family;
use glwhy_protocol::events::{Event, ObservationId};
use glwhy_report::{Severity, SiteId};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use schedule::{Holding, Moment, Schedule};
use signature::Inputs;
use std::hash::BuildHasher;
use trials::Trials;

/// A draw's signature, and whether no earlier draw had it.
#[derive(Clone, Copy)]
pub struct DrawKind {
    pub signature: u64,
    pub is_new: bool,
}

/// What a rule has found, with the experiment that it must pass.
type Finding = (&'static Rule, Option<Trial>, Diagnosis);
/// A draw's call, the way to repeat it, and whether it has run.
type DrawInHand<'a> = (Call<'a>, Repeat<'a>, bool);

/// What the rules made of one draw.
struct Look {
    signature: u64,
    site: SiteId,
    findings: Vec<Finding>,
    /// See [`objects_of`]. They are not read where nothing is held.
    objects: Option<u64>,
    is_in_window: bool,
}

/// A draw that the rules have seen, and that has not returned yet.
enum InProgress {
    /// With its provisional findings.
    Filed { signature: u64, held: Vec<ObservationId> },
    /// Its experiments must wait until it has run. For a `glBegin`, the calls up to `glEnd` are kept.
    Unfiled(Box<(Look, Past, Option<Recording>)>),
}

#[derive(Default)]
pub struct Draws {
    inputs: Inputs,
    schedule: Schedule,
    trials: Trials,
    /// As the probes know it.
    pub window: Window,
    /// What the last look that found anything found at each call site.
    findings: FxHashMap<SiteId, Vec<ObservationId>>,
    /// The signatures whose last look gave an error or a warning.
    faulted: FxHashSet<u64>,
    in_progress: Option<InProgress>,
    /// How many changes the tracker had noted when the awaited things were last looked for.
    changes_at_last_search: u64,
    /// The count of unread vertex arrays that the collector was last told.
    unread_told: usize,
}

fn moment(tracker: &Tracker) -> Moment {
    Moment { frame: tracker.history.frame, calls: tracker.history.order }
}

impl Draws {
    /// Whether a rule has an error or a warning about the draws of a call site.
    pub fn is_faulted(&self, site: SiteId) -> bool {
        self.findings.get(&site).is_some_and(|found| found.iter().copied().any(report::is_fault))
    }

    /// The same of the draws with a signature, as far as they have been looked at.
    pub fn has_fault(&self, signature: u64) -> bool {
        self.faulted.contains(&signature)
    }

    #[inline(always)]
    pub fn is_in_progress(&self) -> bool {
        self.in_progress.is_some()
    }

    /// Counts a draw that needs no look. Any other is left to [`Self::before`].
    #[inline(always)]
    pub fn passes(&mut self, tracker: &mut Tracker, form: &DrawForm, words: &[u64], site: SiteId) -> bool {
        let signature = self.inputs.signature(tracker, form, words, site);
        !(signature.has_unread_data && self.schedule.can_read_data(moment(tracker)))
            && self.schedule.passes(signature.value, tracker.history.frame)
    }

    /// Whether [`Self::note_uniform`] must hear of a call that sets no odd value.
    #[inline(always)]
    pub fn minds_uniform(&self, form: UniformForm) -> bool {
        self.inputs.programs.minds(form)
    }

    /// After a `glUniform*` call that succeeded.
    #[inline(always)]
    pub fn note_uniform(&mut self, form: UniformForm, uniform: (u32, i32), words: &[u64], oddity: Option<Oddity>) {
        self.inputs.programs.note_uniform(form, uniform, words, oddity);
    }

    /// What is found is only held: the draw may yet fail and have its error explained, or crash and leave just this.
    pub fn before(
        &mut self,
        tracker: &mut Tracker,
        reporter: &mut Reporter,
        intercepted: &InterceptedCall,
        form: &DrawForm,
    ) -> DrawKind {
        let site = intercepted.visit.site;
        let signature = self.inputs.signature(tracker, form, intercepted.call.words, site);
        let kind = DrawKind { signature: signature.value, is_new: self.schedule.is_new(signature.value) };
        if self.schedule.wants_look(signature.value, site, moment(tracker), signature.has_unread_data) {
            self.inputs.note_data_read(tracker, form);
            self.withdraw_arrived(tracker, reporter);
            self.look(tracker, reporter, intercepted, signature.value);
        }
        kind
    }

    #[cold]
    fn look(&mut self, tracker: &mut Tracker, reporter: &mut Reporter, intercepted: &InterceptedCall, signature: u64) {
        let (call, site, frame) = (intercepted.call, intercepted.visit.site, tracker.history.frame);
        let is_dispatch = call.family() == Family::DispatchCompute;
        trials::is_only_drawing_thread();
        let (findings, objects, is_in_window) = tracker.view(|view| {
            let draw = Draw::new(view, call);
            let found = rules::run(|check| match check {
                Check::OnDraw(look) if !is_dispatch => look(&draw),
                Check::OnDispatch(look) if is_dispatch => look(&draw),
                _ => None,
            });
            let findings: Vec<_> =
                found.map(|(rule, it)| (rule, trials::trial_of(rule, &it, is_dispatch), it)).collect();
            let is_held = self.schedule.is_holding_any() || !findings.is_empty();
            (
                findings,
                is_held.then(|| objects_of(&draw, site)),
                is_held && !is_dispatch && draw.framebuffer().is_window(),
            )
        });
        let look = Look { signature, site, findings, objects, is_in_window };
        let is_due = |(rule, trial, _): &Finding| {
            trial.as_ref().is_some_and(|it| self.trials.known((rule.info.name, signature), it, frame).is_none())
        };
        // These send their vertices later, and may leave other current values than they found.
        if matches!(call.family(), Family::Begin | Family::CallList) && look.findings.iter().any(is_due) {
            let recording = (call.family() == Family::Begin).then(Recording::default);
            self.in_progress = Some(InProgress::Unfiled(Box::new((look, tracker.past_of(intercepted), recording))));
            return;
        }
        // SAFETY: the intercepted call is in progress.
        let forward = || _ = unsafe { intercepted.forward.run() };
        let repeat: Repeat = obstacle_to_repeating(tracker, &call).map_or(Ok(&forward), Err);
        self.file(tracker, reporter, look, (call, repeat, false));
    }

    /// Gives what is left of a look's findings after their experiments, less what only follows from an earlier one.
    fn prove(&mut self, tracker: &mut Tracker, look: &mut Look, draw: DrawInHand) -> Vec<(&'static Rule, Diagnosis)> {
        let ((call, mut repeat, is_late), frame) = (draw, tracker.history.frame);
        let severity = |rule: &Rule, diagnosis: &Diagnosis| diagnosis.severity.unwrap_or(rule.info.severity);
        if look.findings.iter().any(|(rule, _, diagnosis)| severity(rule, diagnosis) == Severity::Error) {
            repeat = Err("what it does is undefined");
        }
        let (mut proved, mut explained) = (Vec::new(), Vec::new());
        for (rule, trial, diagnosis) in std::mem::take(&mut look.findings) {
            // A later finding on the same topic is a consequence of the first, even if it is graver.
            if diagnosis.subjects.iter().any(|subject| explained.contains(subject)) {
                continue;
            }
            let key = (rule.info.name, look.signature);
            let diagnosis = match trial {
                None => Some(diagnosis),
                Some(trial) => {
                    let outcome = self.trials.known(key, &trial, frame).or_else(|| {
                        ProbeContext::enter(tracker, self.window, |context| {
                            self.trials.run(key, &trial, &context, (&Draw::new(context.view, call), repeat, is_late))
                        })
                    });
                    if self.trials.wants_next(key, &trial, frame) {
                        self.schedule.look_again(look.signature);
                    }
                    diagnosis
                        .after_trial(&trial, outcome.unwrap_or(Outcome::Untried("the context allows no experiment")))
                }
            };
            let Some(diagnosis) = diagnosis else { continue };
            if severity(rule, &diagnosis) > Severity::Note {
                explained.extend(diagnosis.subjects.iter().copied().filter(|it| matches!(it, Subject::Topic(..))));
            }
            proved.push((rule, diagnosis));
        }
        proved
    }

    fn file(&mut self, tracker: &mut Tracker, reporter: &mut Reporter, mut look: Look, draw: DrawInHand) {
        let (proved, frame) = (self.prove(tracker, &mut look, draw), tracker.history.frame);
        let Look { signature, site, objects, is_in_window, .. } = look;
        let is_from_the_start = self.schedule.is_from_the_start(signature);
        let (mut found, mut held, mut has_warning) = (Vec::new(), Vec::new(), false);
        for (rule, mut diagnosis) in proved {
            let (subjects, severity) = (diagnosis.subjects.clone(), diagnosis.severity.unwrap_or(rule.info.severity));
            // An undefined result on a line that began without it is no part of starting up.
            let is_provisional = diagnosis.provisional && (is_from_the_start || severity < Severity::Error);
            let (awaited, origin) = (diagnosis.awaited.take(), Origin::of(&draw.0, site));
            let Some(id) = tracker.view(|view| reporter.observe(view, name_of(rule), diagnosis, origin)) else {
                continue;
            };
            found.push(id);
            // Something that a line lacks from its first draw on may be a stand-in for what is still loading.
            let is_passing = is_provisional && (awaited.is_none() || is_from_the_start || severity == Severity::Note);
            let basis = if is_passing { Basis::Draw(signature) } else { Basis::Awaited(signature) };
            match awaited {
                Some(awaited) => reporter.pending.hold_until(id, basis, awaited, frame),
                None if is_provisional => _ = reporter.hold(id, basis, Patience::Limited, frame),
                None => {
                    reporter.hold(id, Basis::Call, Patience::Silent, frame);
                    tracker.view(|view| reporter.causes.set_first(view, &subjects, id));
                    continue;
                }
            }
            held.push(id);
            has_warning |= severity > Severity::Note;
        }
        // The same objects in another state overturn what the earlier state gave.
        for earlier in objects.into_iter().flat_map(|objects| self.schedule.holding_for(objects)).chain([signature]) {
            reporter.pending.withdraw(Basis::Draw(earlier), &held);
        }
        let age = reporter.pending.on(Basis::Draw(signature), frame).map(|(_, age)| age).min();
        let holding = objects.zip(age).map(|(objects, age)| Holding { objects, since: frame - age, is_in_window });
        self.schedule.note_held(signature, frame, holding, has_warning);
        if found.iter().copied().any(report::is_fault) {
            self.schedule.count_next(signature, moment(tracker));
            self.faulted.insert(signature);
        } else {
            self.faulted.remove(&signature);
        }
        if !found.is_empty() {
            self.findings.insert(site, found);
        }
        self.in_progress = Some(InProgress::Filed { signature, held });
    }

    /// After each call while [`Self::is_in_progress`]. Settles what was found once the draw has run: for `glBegin`, at
    /// `glEnd`.
    #[cold]
    pub fn after(
        &mut self,
        tracker: &mut Tracker,
        reporter: &mut Reporter,
        intercepted: &InterceptedCall,
        has_succeeded: bool,
    ) {
        if let Some(InProgress::Unfiled(unfiled)) = &mut self.in_progress {
            unfiled.2.iter_mut().for_each(|recording| recording.add(&tracker.gl, &intercepted.call));
        }
        match self.in_progress.take_if(|_| tracker.history.open_begin.is_none()) {
            Some(InProgress::Unfiled(unfiled)) if has_succeeded => {
                let (look, past, recording) = *unfiled;
                with_repeat(tracker, intercepted, recording.as_ref(), |tracker, repeat| {
                    self.file(tracker, reporter, look, (past.call(), repeat, true))
                });
                self.in_progress = None;
                reporter.pending.settle_call(true);
            }
            Some(InProgress::Filed { signature, held }) => {
                reporter.pending.settle_call(has_succeeded);
                if !has_succeeded && !held.is_empty() {
                    reporter.pending.withdraw(Basis::Draw(signature), &[]);
                    reporter.pending.withdraw(Basis::Awaited(signature), &[]);
                }
            }
            _ => {}
        }
    }

    fn withdraw_arrived(&mut self, tracker: &mut Tracker, reporter: &mut Reporter) {
        let has_changed = self.changes_at_last_search != tracker.changes.total || tracker.changes.has_news();
        if has_changed && reporter.pending.awaits_anything() && tracker.can_ask() {
            self.changes_at_last_search = tracker.changes.total;
            let frame = tracker.history.frame;
            for basis in tracker.view(|view| reporter.pending.withdraw_arrived(frame, |it| it.has_arrived(&view))) {
                // Another object with that signature may still lack the same.
                if let Basis::Draw(signature) | Basis::Awaited(signature) = basis {
                    self.schedule.look_again(signature);
                }
            }
        }
    }

    pub fn end_frame(&mut self, tracker: &mut Tracker, reporter: &mut Reporter) {
        let frame = tracker.history.frame;
        self.withdraw_arrived(tracker, reporter);
        for signature in self.schedule.take_passed(frame) {
            reporter.pending.withdraw(Basis::Draw(signature), &[]);
        }
        reporter.pending.end_frame(frame);
    }

    /// Tells the collector how many vertex arrays the budget has not reached.
    pub fn tell_unread(&mut self, tracker: &Tracker) {
        let unread = self.inputs.vertex_arrays.unread;
        if std::mem::replace(&mut self.unread_told, unread) != unread {
            let arrays = glwhy_checks::words::counted(unread, "vertex array");
            let text = format!("reading back the data of {arrays}; every draw's layout and range was checked");
            let topic = format!("vertex data of context {}", tracker.history.context);
            send(Event::Unexamined { topic, text: (unread > 0).then_some(text) });
        }
    }
}

/// Stands for the draw's line and the very objects that it uses.
fn objects_of(draw: &Draw, site: SiteId) -> u64 {
    let textures: Vec<_> = draw.textures().iter().map(|sampled| sampled.texture.name).collect();
    let program = draw.program().map(|program| program.name);
    FxBuildHasher.hash_one((site, program, draw.vertex_array(), draw.framebuffer().name, textures))
}
