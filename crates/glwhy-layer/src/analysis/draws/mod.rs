//! Runs the rules on draws and dispatches.
//!
//! Running all rules takes as long as some dozens of draws. So each draw first gets a [`signature`], which sums up
//! whatever the rules could object to, and the rules see a draw when its signature is new.

mod schedule;
mod signature;

pub use signature::{DrawForm, UniformForm};

use super::rules;
use crate::base::call::InterceptedCall;
use crate::base::floats::Oddity;
use crate::base::host::send;
use crate::report::{self, Basis, Origin, Patience, Reporter, name_of};
use crate::tracker::Tracker;
use glwhy_checks::{Check, Diagnosis, Draw, Rule, Subject};
use glwhy_gl::Family;
use glwhy_report::Severity;
use glwhy_report::events::{Event, ObservationId, SiteId};
use rustc_hash::{FxBuildHasher, FxHashMap};
use schedule::{Moment, Schedule};
use signature::Inputs;
use std::hash::BuildHasher;

/// A draw's signature, and whether no earlier draw had it.
#[derive(Clone, Copy)]
pub struct DrawKind {
    pub signature: u64,
    pub is_new: bool,
}

/// A draw that the rules have seen, and that has not returned yet.
struct InProgress {
    signature: u64,
    /// Its provisional findings.
    held: Vec<ObservationId>,
}

#[derive(Default)]
pub struct Draws {
    inputs: Inputs,
    schedule: Schedule,
    /// What the last look that found anything found at each call site.
    findings: FxHashMap<SiteId, Vec<ObservationId>>,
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

    #[inline(always)]
    pub fn is_in_progress(&self) -> bool {
        self.in_progress.is_some()
    }

    /// Counts a draw that needs no look. Any other is left to [`Self::before`].
    #[inline(always)]
    #[cfg_attr(not(all(target_arch = "x86_64", target_os = "linux")), allow(dead_code))]
    pub fn passes(&mut self, tracker: &mut Tracker, form: &DrawForm, words: &[u64], site: SiteId) -> bool {
        let signature = self.inputs.signature(tracker, form, words, site);
        !(signature.has_unread_data && self.schedule.can_read_data(moment(tracker)))
            && self.schedule.passes(signature.value, tracker.history.frame)
    }

    /// Whether [`Self::note_uniform`] must hear of a call that sets no odd value.
    #[inline(always)]
    #[cfg_attr(not(all(target_arch = "x86_64", target_os = "linux")), allow(dead_code))]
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
        let (site, frame) = (intercepted.visit.site, tracker.history.frame);
        let is_from_the_start = self.schedule.is_from_the_start(signature);
        let (mut found, mut held, mut has_warning) = (Vec::new(), Vec::new(), false);
        let objects = tracker.view(|view| {
            let draw = Draw::new(view, intercepted.call);
            for (rule, mut diagnosis) in diagnose(&draw) {
                let (subjects, severity) =
                    (diagnosis.subjects.clone(), diagnosis.severity.unwrap_or(rule.info.severity));
                // An undefined result on a line that began without it is no part of starting up.
                let is_provisional = diagnosis.provisional && (is_from_the_start || severity < Severity::Error);
                let (awaited, origin) = (diagnosis.awaited.take(), Origin::of(&intercepted.call, site));
                let Some(id) = reporter.observe(view, name_of(rule), diagnosis, origin) else { continue };
                found.push(id);
                // Something that a line lacks from its first draw on may be a stand-in for what is still loading.
                let is_passing = is_provisional && (awaited.is_none() || is_from_the_start);
                let basis = if is_passing { Basis::Draw(signature) } else { Basis::Awaited(signature) };
                match awaited {
                    Some(awaited) => reporter.pending.hold_until(id, basis, awaited, frame),
                    None if is_provisional => _ = reporter.hold(id, basis, Patience::Limited, frame),
                    None => {
                        reporter.hold(id, Basis::Call, Patience::Silent, frame);
                        reporter.causes.set_first(view, &subjects, id);
                        continue;
                    }
                }
                held.push(id);
                has_warning |= severity > Severity::Note;
            }
            (self.schedule.is_holding_any() || !held.is_empty()).then(|| objects_of(&draw, site))
        });
        // The same objects in another state overturn what the earlier state gave.
        for earlier in objects.into_iter().flat_map(|objects| self.schedule.holding_for(objects)).chain([signature]) {
            reporter.pending.withdraw(Basis::Draw(earlier), &held);
        }
        let age = reporter.pending.on(Basis::Draw(signature), frame).map(|(_, age)| age).min();
        self.schedule.note_held(signature, frame, objects.zip(age), has_warning);
        if found.iter().copied().any(report::is_fault) {
            self.schedule.count_next(signature, moment(tracker));
        }
        if !found.is_empty() {
            self.findings.insert(site, found);
        }
        self.in_progress = Some(InProgress { signature, held });
    }

    /// Settles what was found, once the draw has run: for `glBegin`, at `glEnd`.
    #[cold]
    pub fn after(&mut self, reporter: &mut Reporter, has_succeeded: bool) {
        let Some(InProgress { signature, held }) = self.in_progress.take() else { return };
        reporter.pending.settle_call(has_succeeded);
        if !has_succeeded && !held.is_empty() {
            reporter.pending.withdraw(Basis::Draw(signature), &[]);
            reporter.pending.withdraw(Basis::Awaited(signature), &[]);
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
        for signature in self.schedule.take_replaced(frame) {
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

/// What the rules find, less what only follows from something that an earlier rule found.
fn diagnose<'d>(draw: &'d Draw) -> impl Iterator<Item = (&'static Rule, Diagnosis)> + 'd {
    let is_dispatch = draw.call.family() == Family::DispatchCompute;
    let found = rules::run(move |check| match check {
        Check::OnDraw(look) if !is_dispatch => look(draw),
        Check::OnDispatch(look) if is_dispatch => look(draw),
        _ => None,
    });
    let mut explained = Vec::new();
    found.filter(move |(rule, diagnosis)| {
        // A later finding on the same topic is a consequence of the first, even if it is graver.
        let is_consequence = diagnosis.subjects.iter().any(|subject| explained.contains(subject));
        if !is_consequence && diagnosis.severity.unwrap_or(rule.info.severity) > Severity::Note {
            explained.extend(diagnosis.subjects.iter().copied().filter(|it| matches!(it, Subject::Topic(..))));
        }
        !is_consequence
    })
}

/// Stands for the draw's line and the very objects that it uses.
fn objects_of(draw: &Draw, site: SiteId) -> u64 {
    let textures: Vec<_> = draw.textures().iter().map(|sampled| sampled.texture.name).collect();
    let program = draw.program().map(|program| program.name);
    FxBuildHasher.hash_one((site, program, draw.vertex_array(), draw.framebuffer().name, textures))
}
