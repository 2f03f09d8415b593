//! Answers `--why-pixel`, `--capture` and `--inspect`: keeps the frames that are asked about, and examines each when it ends.
//!
//! A context that has never swapped ends a *round* whenever it reads back what it has drawn. Rounds stand in for frames.

mod capture;
mod course;
mod hold;
mod pixel;
mod schedule;
mod windows;

pub use windows::hold_next_frame;

use crate::base::call::InterceptedCall;
use crate::base::host::send;
use crate::replay::kept::{self, Builds, KeptFrame, Sighted};
use crate::replay::{ProbeContext, Recording, Window, obstacle_to_repeating, with_repeat};
use crate::tracker::record::numbers_of;
use crate::tracker::{Tracker, begin_end};
use glwhy_checks::history::NumberedCall;
use glwhy_checks::words::counted;
use glwhy_checks::{Call, Past, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Family, ObjectKind};
use glwhy_protocol::events::{Answer, AnswerContent, Event, Question, Standing};
use glwhy_report::capture::EventKind;
use windows::Windows;

/// The first frame is kept through so many rounds, in case a swap ends it.
const MOST_ROUNDS_OF_A_FRAME: u64 = 8;
const MOST_IMMEDIATE_CALLS: usize = 1 << 20;
/// Progress is told after so many events.
const PROGRESS_STEP: usize = 256;

#[derive(Default)]
pub struct Questions {
    frame: Option<Box<KeptFrame>>,
    /// The call that began the running event.
    running: Option<Past>,
    /// The calls from a running `glBegin` on.
    immediate: Option<(Recording, Vec<NumberedCall>)>,
    /// The number of the call that ended the last round, and the first event after it.
    round_end: (u64, usize),
    pub windows: Windows,
    /// Under `--inspect`, the number of the last call of the frame or round before.
    last_end: Option<u64>,
}

/// Whether a call of this family may end a round.
pub fn may_end_round(family: Family) -> bool {
    matches!(family, Family::ReadPixels | Family::GetTexImage | Family::GetTexSubImage | Family::Flush | Family::Finish)
}

/// The image that a call reads back, or puts on the screen with no swap.
fn shown_by(view: &View, call: &Call, window: Window) -> Option<Sighted> {
    match call.family() {
        Family::Flush | Family::Finish
            if window.is_on_screen && view.int(GL_DOUBLEBUFFER) == Some(0) && view.draw_framebuffer().is_window() =>
        {
            kept::window_colours(view)
        }
        Family::Flush | Family::Finish => None,
        _ => kept::read_by(view, call),
    }
}

impl Questions {
    pub fn new() -> Self {
        Self { frame: schedule::frame_for(1), ..Self::default() }
    }

    #[inline(always)]
    pub fn is_keeping(&self) -> bool {
        self.frame.is_some()
    }

    /// Whether the next call is the first of a frame that the page may want held.
    #[inline(always)]
    pub fn is_between_frames(&self, tracker: &Tracker) -> bool {
        self.last_end == Some(tracker.history.order)
    }

    /// Before that call. A program that draws on demand may have slept for long since its swap.
    #[cold]
    pub fn begin_frame(&mut self) {
        if self.frame.is_none() && self.windows.may_be_held() {
            self.frame = Some(schedule::frame_to_hold());
        }
    }

    /// Before each call while [`Self::is_keeping`], and before any that [`may_end_round`].
    pub fn before_call(&mut self, tracker: &mut Tracker, window: Window, intercepted: &InterceptedCall) {
        let (call, family) = (&intercepted.call, intercepted.call.family());
        if may_end_round(family) {
            return self.end_round(tracker, window, call);
        }
        let Some(frame) = self.frame.as_mut().filter(|it| !it.is_running()) else { return };
        let is_list = matches!(family, Family::CallList | Family::CallLists);
        let is_draw = begin_end::is_draw(family)
            || family == Family::Begin
            || (is_list && !begin_end::is_list_without_pixels(tracker, intercepted));
        // To the program, the name of a private copy must be as free as it would be without.
        let taken = call.object(ObjectKind::Texture).filter(|&it| frame.owns_texture(it));
        if !is_draw && !kept::is_event(family) && taken.is_none() {
            return;
        }
        let (past, list_flaw) =
            (tracker.past_of(intercepted), obstacle_to_repeating(tracker, call).filter(|_| is_list));
        ProbeContext::enter(tracker, window, |context| {
            taken.into_iter().for_each(|name| frame.give_up_texture(&context, name));
            if is_draw {
                frame.before_draw(&context, &past, list_flaw);
            } else if kept::is_event(family) {
                frame.before_call(&context, &past);
            }
        });
        self.immediate = (family == Family::Begin && frame.is_running())
            .then(|| (Recording::with_extra_room(MOST_IMMEDIATE_CALLS), Vec::new()));
        self.running = frame.is_running().then_some(past);
    }

    /// After each call while [`Self::is_keeping`], before anything else makes calls.
    pub fn after_call(
        &mut self,
        tracker: &mut Tracker,
        window: Window,
        intercepted: &InterceptedCall,
        has_succeeded: bool,
    ) {
        if let Some((recording, calls)) = &mut self.immediate {
            recording.add(&tracker.gl, &intercepted.call);
            let (moment, func) = ((&tracker.past_of(intercepted)).into(), intercepted.call.function.func);
            calls.extend((calls.len() < MOST_IMMEDIATE_CALLS).then(|| NumberedCall {
                moment,
                func,
                numbers: numbers_of(&intercepted.call),
            }));
        }
        let Some((past, frame)) =
            self.running.take_if(|_| tracker.history.open_begin.is_none()).zip(self.frame.as_mut())
        else {
            return;
        };
        with_repeat(tracker, intercepted, None, |tracker, repeat| {
            ProbeContext::enter(tracker, window, |context| {
                if let Some((recording, calls)) = self.immediate.take() {
                    frame.set_immediate(context.view, recording, &calls);
                }
                frame.finish(&context, &past, repeat, has_succeeded);
            });
        });
        if frame.events.len() % PROGRESS_STEP == PROGRESS_STEP - 1 {
            send(Event::Progress(Some(format!(
                "keeping frame {}: {}",
                tracker.history.frame,
                counted(frame.events.len() as u64, "event")
            ))));
        }
    }

    /// The same, once history has a call that succeeded.
    pub fn after_record(&mut self, tracker: &mut Tracker, window: Window, intercepted: &InterceptedCall) {
        if let Some(frame) = self.frame.as_mut().filter(|_| kept::is_event(intercepted.call.family())) {
            let past = tracker.past_of(intercepted);
            ProbeContext::enter(tracker, window, |context| frame.after_texture_change(&context, &past));
        }
    }

    fn end_round(&mut self, tracker: &mut Tracker, window: Window, call: &Call) {
        let history = &tracker.history;
        let last = history.last_draw().into_iter().chain(history.last_of(&[
            Family::Clear,
            Family::ClearBuffer,
            Family::BlitFramebuffer,
        ]));
        if history.frame > 1 || last.map(|past| past.order).max().unwrap_or(0) <= self.round_end.0 {
            return;
        }
        let (round, order) = (history.rounds + 1, history.order);
        let end = |context: ProbeContext| {
            shown_by(&context.view, call, window).inspect(|it| self.answer(&context, Some(it.clone()), round, false))
        };
        let Some(shown) = ProbeContext::enter(tracker, window, end).flatten() else { return };
        self.inspect(tracker, window, round, &|_| Some(shown.clone()));
        // A swap may yet make these rounds the first frame. The page has had its look, so for that it starts anew.
        let may_be_first = round < MOST_ROUNDS_OF_A_FRAME;
        let stays = may_be_first && !schedule::due(1).is_empty();
        if let Some(frame) = self.frame.take_if(|_| !stays) {
            ProbeContext::enter(tracker, window, |context| frame.release(&context));
        }
        self.frame = self.frame.take().or_else(|| schedule::frame_for(round + 1));
        self.frame = self.frame.take().or_else(|| schedule::frame_for(1).filter(|_| may_be_first));
        self.round_end = (order, self.frame.as_ref().map_or(0, |it| it.events.len()));
        tracker.history.rounds += 1;
    }

    /// Gives the page the picture that it wants of a frame that has ended, and holds the frame if that is due.
    fn inspect(
        &mut self,
        tracker: &mut Tracker,
        window: Window,
        number: u64,
        shown: &dyn Fn(&View) -> Option<Sighted>,
    ) {
        if !schedule::is_inspected() {
            return;
        }
        self.last_end = Some(tracker.history.order);
        let Some(own) = self.windows.note_frame(tracker, window, number, shown) else { return };
        // A swap straight after a read-back shows the frame that was held there.
        if let Some(frame) = self.frame.as_mut().filter(|it| !it.events.is_empty() || number > 1)
            && let Some(trigger) = self.windows.trigger(own, number)
        {
            hold::hold(tracker, window, frame, (own, trigger, number), shown);
        }
    }

    /// Just before the swap, and before the frame's other checks.
    pub fn answer_frame(&mut self, tracker: &mut Tracker, window: Window) {
        let number = tracker.history.frame;
        if self.is_keeping() {
            let is_done = ProbeContext::enter(tracker, window, |context| {
                self.answer(&context, kept::window_colours(&context.view), number, true);
            });
            for (question, _) in schedule::due(number).into_iter().filter(|_| is_done.is_none()) {
                tell(
                    question,
                    AnswerContent::Refusal(format!(
                        "frame {number} ends inside glBegin or a display list, or its context is lost"
                    )),
                    Standing::Refused,
                    Vec::new(),
                );
            }
        }
    }

    /// After those, so that a held frame has its findings. `is_programs` is false for what may be a window library's swap.
    pub fn end_frame(&mut self, tracker: &mut Tracker, window: Window, is_programs: bool) {
        let number = tracker.history.frame;
        if is_programs {
            self.inspect(tracker, window, number, &kept::window_colours);
        }
        if let Some(frame) = self.frame.take() {
            ProbeContext::enter(tracker, window, |context| frame.release(&context));
        }
        let (windows, last_end) = (std::mem::take(&mut self.windows), self.last_end);
        *self = Self { frame: schedule::frame_for(number + 1), windows, last_end, ..Self::default() };
    }

    fn answer(&mut self, context: &ProbeContext, shown: Option<Sighted>, number: u64, is_swap: bool) {
        let (Some(frame), mut builds) = (self.frame.as_mut(), Builds::default()) else { return };
        let due = schedule::due(number);
        let shown = shown.filter(|_| !due.is_empty()).map(|it| frame.shown(context, &it));
        let has_draws = frame.events.iter().any(|it| it.kind != EventKind::Clear);
        let mut notes = frame.notes();
        if is_swap && context.view.history.rounds >= MOST_ROUNDS_OF_A_FRAME && number == 1 {
            notes.push("the frame's events before its last read-back are missing".to_owned());
        }
        let span = (number, if is_swap { 0 } else { self.round_end.1 });
        for (question, standing) in due {
            let (content, sources) = match question {
                Question::Pixel(index) => {
                    pixel::answer(context, (frame, &mut builds), shown, schedule::pixel(index), span, notes.clone())
                }
                _ => {
                    let (capture, sources) = capture::take(context, frame, shown, span, notes.clone());
                    (AnswerContent::Capture(capture), sources)
                }
            };
            let standing = match content {
                AnswerContent::Refusal(_) => Standing::Refused,
                _ if !is_swap || !has_draws => Standing::StandIn,
                _ => standing,
            };
            tell(question, content, standing, sources);
        }
        builds.delete(&context.undo, &context.view);
        send(Event::Progress(None));
    }
}

fn tell(question: Question, content: AnswerContent, standing: Standing, sources: Vec<(String, String)>) {
    send(Event::Answer(Answer { question, content, standing, sources }.into()));
}
