//! Finds the GLSL line at which a result becomes undefined with this run's data, where that reaches an output.
//!
//! Only a program whose text leaves that possible is *risky*. In a few frames, the *surveys*, every draw comes here, and
//! those of a risky program that is due are repeated with its guarded copy.

mod examine;
mod findings;
mod programs;
mod schedule;
mod search;
mod surveys;
mod uploads;

use crate::base::call::InterceptedCall;
use crate::base::host::{host, send};
use crate::base::sealing::Open;
use crate::replay::{self, ProbeContext, Recording, Repeats, Window};
use crate::report::Reporter;
use crate::tracker::{Tracker, begin_end, record};
use examine::Examination;
use findings::Findings;
use glwhy_checks::evidence::Rect;
use glwhy_checks::history::Setting;
use glwhy_checks::{Call, Draw, Past};
use glwhy_gl::{Family, ObjectKind};
use glwhy_glsl::sanitize::has_sites;
use glwhy_protocol::events::Event;
use glwhy_protocol::settings::Probing;
use glwhy_report::SiteId;
use glwhy_target::{Context, Restriction};
use programs::{Record, Tally, WAITING, link_of};
use rustc_hash::FxHashMap;
use schedule::Budget;
use surveys::{Surveys, is_any_risky};

/// Past this, the copy that has gone unused for longest is deleted.
const MOST_COPIES: usize = 64;

#[derive(Default)]
pub struct Sanitizer {
    surveys: Surveys,
    is_off: bool,
    /// Whether the target's `mediump` has 16 bits.
    has_halves: bool,
    /// As the probes know it.
    pub window: Window,
    window_area: Option<Rect>,
    programs: FxHashMap<u32, Record>,
    /// The risky programs that have drawn in this survey.
    drawn: Vec<u32>,
    uploads: uploads::Uploads,
    /// Whether NaN was uploaded, which makes every program risky.
    has_nan_data: bool,
    budget: Budget,
    /// A draw that can be examined only once it has run. For a `glBegin`, the calls up to `glEnd` are kept.
    late: Option<Box<(Past, Option<Recording>)>>,
    findings: Findings,
    gone: Tally,
    told: Option<String>,
}

impl Sanitizer {
    pub fn new(target: Option<&Context>) -> Self {
        let probe = host().map_or(Probing::Off, |host| host.settings.probe);
        let mut sanitizer =
            Self { is_off: probe == Probing::Off, budget: Budget::new(probe == Probing::All), ..Self::default() };
        sanitizer.has_halves = target.is_some_and(|it| it.has(Restriction::HalfPrecisionMediump));
        sanitizer.surveys.is_on = !sanitizer.is_off && is_any_risky();
        sanitizer
    }

    #[inline(always)]
    pub fn is_surveying(&self) -> bool {
        self.surveys.is_on
    }

    #[inline(always)]
    pub fn is_waiting(&self) -> bool {
        self.late.is_some()
    }

    /// Whether a finding explains the draws of a call site.
    pub fn is_faulted(&self, site: SiteId) -> bool {
        self.findings.explains(site)
    }

    /// After a call that has to do with shaders.
    pub fn note_link(&mut self, tracker: &mut Tracker, call: &Call) {
        let name = match call.family() {
            Family::LinkProgram if !self.is_off => call.words[0] as u32,
            Family::CreateShaderProgramv if !self.is_off => call.result as u32,
            _ => return,
        };
        self.programs.entry(name).and_modify(|record| record.checked = 0);
        let is_risky = tracker.view_of_history(|view| {
            let shaders = view.program_named(name).map_or(&[][..], |program| program.shaders());
            shaders.iter().any(|it| it.facts().is_some() && has_sites(it.source.open(), self.has_halves))
        });
        if is_risky {
            self.surveys.note_risk();
        }
    }

    /// After a transfer that has succeeded. `is_new` if its arguments are new to its line.
    pub fn note_transfer(&mut self, call: &Call, is_new: bool) {
        if !self.is_off && !self.has_nan_data && self.uploads.has_nan(call, is_new) {
            self.has_nan_data = true;
            self.programs.retain(|_, record| record.risky.is_some());
            self.surveys.note_risk();
        }
    }

    /// Before each draw that takes the long path. One that a rule has `faulted` is left to that rule.
    pub fn before_draw(
        &mut self,
        tracker: &mut Tracker,
        reporter: &mut Reporter,
        intercepted: &InterceptedCall,
        (is_new, is_faulted): (bool, bool),
    ) {
        if self.is_off || !is_any_risky() || begin_end::is_list_without_pixels(tracker, intercepted) {
            return;
        }
        if self.surveys.has_waited(&tracker.history) {
            self.next_frame(tracker);
        }
        self.surveys.is_on |= is_new;
        let (call, name) = (intercepted.call, record::bound(tracker).program);
        if name == 0 && is_new && tracker.history.set(Setting::ProgramPipeline).is_some() {
            self.count_pipeline(tracker, &call);
        }
        if !self.surveys.is_on || name == 0 || !self.is_due(tracker, name) {
            return;
        }
        let obstacle = match call.family() {
            _ if is_faulted => Some("another finding is about its draws"),
            Family::Begin | Family::DispatchCompute => None,
            _ => replay::obstacle_to_repeating(tracker, &call),
        };
        if let Some(reason) = obstacle {
            self.pass_over(name, reason);
        } else if matches!(call.family(), Family::Begin | Family::CallList) {
            let recording = (call.family() == Family::Begin).then(Recording::default);
            self.late = Some(Box::new((tracker.past_of(intercepted), recording)));
        } else {
            // SAFETY: the intercepted call is in progress.
            let (as_it_is, as_points) = unsafe { (|| _ = intercepted.forward.run(), replay::as_points(intercepted)) };
            let repeats =
                Repeats { as_it_is: &as_it_is, as_points: as_points.as_ref().map(|it| it as _), is_late: false };
            self.examine(tracker, reporter, (call, intercepted.visit.site), repeats);
        }
    }

    /// After each call while [`Self::is_waiting`].
    #[cold]
    pub fn after_call(
        &mut self,
        tracker: &mut Tracker,
        reporter: &mut Reporter,
        intercepted: &InterceptedCall,
        has_succeeded: bool,
    ) {
        self.late.iter_mut().flat_map(|late| &mut late.1).for_each(|it| it.add(&tracker.gl, &intercepted.call));
        let Some((past, recording)) = self.late.take_if(|_| tracker.history.open_begin.is_none()).map(|it| *it) else {
            return;
        };
        replay::with_repeat(tracker, intercepted, recording.as_ref(), |tracker, repeat| {
            // SAFETY: the context is the recording's, and one with a flaw gives no `repeat`.
            let as_points = recording.as_ref().map(|it| || unsafe { it.replay(Some(glwhy_gl::consts::GL_POINTS)) });
            match repeat.and_then(|it| if has_succeeded { Ok(it) } else { Err("its draws fail") }) {
                Ok(as_it_is) => {
                    let repeats = Repeats { as_it_is, as_points: as_points.as_ref().map(|it| it as _), is_late: true };
                    self.examine(tracker, reporter, (past.call(), past.site), repeats);
                }
                Err(reason) => self.pass_over(record::bound(tracker).program, reason),
            }
        });
    }

    /// A pipeline's programs are only counted.
    fn count_pipeline(&mut self, tracker: &mut Tracker, call: &Call) {
        let names: Vec<_> = tracker.view(|view| view.programs_run_by(call).iter().map(|it| it.name).collect());
        for name in names {
            self.catch_up(tracker, name);
            self.pass_over(name, "it runs in a program pipeline");
        }
    }

    fn pass_over(&mut self, name: u32, reason: &'static str) {
        if let Some(risky) = self.programs.get_mut(&name).and_then(|it| it.risky.as_mut()) {
            risky.passes.note_examined(0, 0);
            risky.unexamined = risky.unexamined.and(Some(reason));
        }
    }

    /// Counts a draw of a program, and tells whether to examine it.
    fn is_due(&mut self, tracker: &mut Tracker, name: u32) -> bool {
        let frame = self.surveys.frame();
        if self.programs.get(&name).is_none_or(|record| record.checked != frame) {
            self.catch_up(tracker, name);
        }
        let Some(risky) = self.programs.get_mut(&name).and_then(|it| it.risky.as_mut()) else { return false };
        if risky.plan.is_some() && std::mem::replace(&mut risky.last_frame, frame) != frame {
            self.drawn.push(name);
        }
        risky.plan.is_some()
            && risky.passes.is_due(frame, &self.budget)
            && self.budget.allows_run(frame, risky.copy.is_none())
    }

    /// Makes sure that a program's record is of its last link.
    fn catch_up(&mut self, tracker: &mut Tracker, name: u32) {
        let link = tracker.view_of_history(|view| link_of(&view.program_named(name)?));
        match self.programs.get_mut(&name) {
            Some(record) if record.link == link => record.checked = self.surveys.frame(),
            _ => {
                self.forget(tracker, name);
                let record = tracker.view(|view| {
                    Some(Record::of(
                        &view.program_named(name)?,
                        self.surveys.frame(),
                        self.has_nan_data,
                        self.has_halves,
                    ))
                });
                self.programs.extend(record.map(|record| (name, record)));
            }
        }
    }

    fn forget(&mut self, tracker: &mut Tracker, name: u32) {
        self.drawn.retain(|&it| it != name);
        let Some(risky) = self.programs.remove(&name).and_then(|record| record.risky) else { return };
        self.gone.add(&risky);
        if let Some(copy) = risky.copy {
            ProbeContext::enter(tracker, self.window, |context| copy.delete(&context.undo, &context.view));
        }
    }

    fn examine(
        &mut self,
        tracker: &mut Tracker,
        reporter: &mut Reporter,
        (call, site): (Call, SiteId),
        repeats: Repeats,
    ) {
        let name = record::bound(tracker).program;
        let outcome = ProbeContext::enter(tracker, self.window, |context| {
            let draw = Draw::new(context.view, call);
            if draw.program().is_none_or(|it| it.name != name) {
                return Err("the program in use is not known");
            } else if !context.driver_paints() {
                return Err("the driver draws nothing");
            }
            self.make_room(&context, name);
            let is_waiting = |it: &Record| it.risky.as_ref().is_some_and(|it| it.unexamined == Some(WAITING));
            let wants_outputs =
                self.findings.is_empty() && !self.drawn.iter().any(|it| *it != name && is_waiting(&self.programs[it]));
            let (frame, window_area) = (self.surveys.frame(), self.window_area);
            let risky = self.programs.get_mut(&name).and_then(|it| it.risky.as_mut()).ok_or(WAITING)?;
            let examination =
                Examination { context: &context, draw: &draw, repeats, frame, window_area, wants_outputs };
            let outcome = examination.run(risky, &mut self.budget);
            risky.unexamined = risky.unexamined.and(outcome.as_ref().err().copied());
            for sighting in outcome.unwrap_or_default() {
                self.findings.report(reporter, risky, (&draw, site), &sighting);
            }
            Ok(())
        });
        if let Err(reason) = outcome.unwrap_or(Err("the context allows no experiment")) {
            self.pass_over(name, reason);
        }
    }

    /// Deletes the copies of programs that are gone, and the oldest if there are too many.
    fn make_room(&mut self, context: &ProbeContext, name: u32) {
        if self.programs.get(&name).and_then(|it| it.risky.as_ref()).is_some_and(|it| it.copy.is_some()) {
            return;
        }
        let with_copies = self
            .programs
            .iter_mut()
            .filter_map(|(&name, it)| Some((name, it.risky.as_mut().filter(|it| it.copy.is_some())?)));
        let mut with_copies: Vec<_> = with_copies.collect();
        with_copies.sort_by_key(|(name, risky)| (std::cmp::Reverse(risky.last_frame), *name));
        for (at, (name, risky)) in with_copies.into_iter().enumerate() {
            if at + 1 >= MOST_COPIES || context.view.exists(ObjectKind::Program, name) == Some(false) {
                risky.plan = None;
                risky.copy.take().into_iter().for_each(|copy| copy.delete(&context.undo, &context.view));
            }
        }
    }

    /// Just before the swap. `window` gives the size of the surface.
    pub fn end_frame(&mut self, tracker: &mut Tracker, window: &dyn Fn() -> Option<(u32, u32)>) {
        if !self.is_off && is_any_risky() {
            self.next_frame(tracker);
            if self.surveys.is_on {
                let area = window().map(|(width, height)| Rect::sized(width as i32, height as i32));
                self.window_area = area.filter(replay::is_workable);
            }
        }
    }

    fn next_frame(&mut self, tracker: &Tracker) {
        if self.surveys.is_on {
            self.tell_unexamined(tracker);
        }
        let frame = self.surveys.frame();
        let passes = self.drawn.drain(..).filter_map(|name| {
            let risky = self.programs.get_mut(&name)?.risky.as_mut()?;
            risky.passes.end_frame(frame, &self.budget);
            Some(risky.passes.next_frame)
        });
        self.surveys.end_frame(passes, self.budget.is_lifted);
    }

    /// Tells the collector how many programs were not examined.
    pub fn tell_unexamined(&mut self, tracker: &Tracker) {
        let mut tally = self.gone.clone();
        self.programs.values().filter_map(|record| record.risky.as_deref()).for_each(|risky| tally.add(risky));
        let text = tally.text();
        if self.told != text {
            self.told.clone_from(&text);
            send(Event::Unexamined { topic: format!("programs of context {}", tracker.history.context), text });
        }
    }
}
