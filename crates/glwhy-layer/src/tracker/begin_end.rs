//! `glBegin` and display lists: stretches in which calls mean something else.
//!
//! Between `glBegin` and `glEnd` even `glGetError` is an error, so a failure there is explained after `glEnd`. And since
//! nothing can be asked after a `glBegin` that worked, a polling layer learns that one failed only then too.

use super::Tracker;
use super::debug_output::DriverMessage;
use super::error_queue::{Complaint, Outcome};
use crate::base::call::InterceptedCall;
use glwhy_checks::Past;
use glwhy_gl::Family;
use glwhy_gl::consts::*;

/// What calling a display list does, besides drawing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ListEffect {
    /// Whether a `glBegin` is open afterwards, if the list has a say in it.
    leaves_open: Option<bool>,
    /// Whether its first `glBegin` or `glEnd` is a `glEnd`.
    ends_outer: bool,
    sets_state: bool,
    /// Whether calling it twice may leave other state than calling it once.
    is_unrepeatable: bool,
    /// Whether it holds no call that can change a pixel, so that calling it is no draw.
    paints_nothing: bool,
}

#[derive(Default)]
pub struct BeginEnd {
    is_active: bool,
    /// The first call since `glBegin` that the driver complained of, or else the first that is not allowed there.
    suspect: Option<(Past, Vec<DriverMessage>)>,
    /// The name of the list being compiled, whether it also runs, and its effect so far.
    list: Option<(u32, bool, ListEffect)>,
}

impl BeginEnd {
    #[inline(always)]
    pub fn is_active(&self) -> bool {
        self.is_active
    }

    /// Whether calls are being stored, not run.
    fn only_compiles(&self) -> bool {
        self.list.is_some_and(|(_, also_runs, _)| !also_runs)
    }
}

/// Takes the place of [`Tracker::check_errors`]. `is_recorded` if history keeps more of the call than that it was made.
pub fn after(tracker: &mut Tracker, intercepted: &InterceptedCall, is_recorded: bool) -> Outcome {
    let called = called_lists(tracker, intercepted);
    if let Some((_, _, effect)) = &mut tracker.begin_end.list {
        compile(effect, intercepted, called, is_recorded);
    }
    let outcome = if tracker.begin_end.only_compiles() && is_compiled(intercepted) {
        Outcome { has_succeeded: false, ..tracker.check_errors() }
    } else {
        run(tracker, intercepted, called)
    };
    match intercepted.call.family() {
        Family::NewList if outcome.has_succeeded => start_list(tracker, intercepted),
        Family::EndList if outcome.has_succeeded => end_list(tracker),
        _ => {}
    }
    tracker.begin_end.is_active = tracker.history.open_begin.is_some() || tracker.begin_end.list.is_some();
    outcome
}

fn heard_messages(tracker: &mut Tracker) -> Vec<DriverMessage> {
    if tracker.listener.has_heard() { tracker.take_messages() } else { Vec::new() }
}

fn run(tracker: &mut Tracker, intercepted: &InterceptedCall, called: ListEffect) -> Outcome {
    if called.sets_state {
        tracker.bindings.forget();
    }
    let family = intercepted.call.family();
    let leaves_open = match family {
        Family::Begin => Some(true),
        Family::End => Some(false),
        _ => called.leaves_open,
    };
    match (tracker.history.open_begin.is_some(), leaves_open) {
        (false, Some(true)) => open(tracker, intercepted),
        (false, _) if tracker.may_have_error() => tracker.check_errors(),
        (false, _) => Outcome::SUCCESS,
        (true, Some(false)) => close(tracker),
        (true, _) => {
            let messages = heard_messages(tracker);
            let is_named = messages.iter().any(DriverMessage::is_error);
            let is_suspect = is_named || !is_allowed_after_begin(family);
            let outranks = |(_, earlier): &(Past, Vec<DriverMessage>)| is_named && earlier.is_empty();
            if is_suspect && tracker.begin_end.suspect.as_ref().is_none_or(outranks) {
                tracker.begin_end.suspect = Some((tracker.past_of(intercepted), messages));
            }
            Outcome { has_succeeded: !is_suspect, complaint: None }
        }
    }
}

fn open(tracker: &mut Tracker, intercepted: &InterceptedCall) -> Outcome {
    let (messages, call) = (heard_messages(tracker), &intercepted.call);
    // A core context has no glBegin, so there it opens nothing.
    if call.family() == Family::Begin && (messages.iter().any(DriverMessage::is_error) || !tracker.gl.has(call.func()))
    {
        let complaint = Complaint { codes: tracker.save_errors_for_program(), messages, ..Complaint::default() };
        return Outcome { has_succeeded: false, ..Outcome::of(complaint) };
    }
    tracker.history.open_begin = Some(tracker.past_of(intercepted));
    Outcome::SUCCESS
}

fn close(tracker: &mut Tracker) -> Outcome {
    let (begin, suspect) = (tracker.history.open_begin.take(), tracker.begin_end.suspect.take());
    if suspect.is_none() && !tracker.may_have_error() {
        return Outcome::SUCCESS;
    }
    let (messages, codes) = (tracker.take_messages(), tracker.save_errors_for_program());
    if codes.is_empty() && messages.is_empty() {
        return Outcome::SUCCESS;
    }
    Outcome::of(match suspect {
        Some((past, earlier)) if !earlier.is_empty() || codes == [GL_INVALID_OPERATION] => {
            let messages = if earlier.is_empty() { messages } else { earlier };
            Complaint { earlier: Some(past), open_begin: begin, codes, messages }
        }
        // A driver that names errors as they happen has named this one now. Otherwise it is most likely glBegin's.
        _ if messages.len() == 1 || codes.is_empty() => Complaint { codes, messages, ..Complaint::default() },
        _ => Complaint { earlier: begin, open_begin: None, codes, messages },
    })
}

/// The driver gave the program an error, which it never does inside `glBegin`. Gives the one that was thought open.
pub fn take_failed_begin(tracker: &mut Tracker) -> Option<Past> {
    tracker.begin_end.suspect = None;
    tracker.history.open_begin.take()
}

fn start_list(tracker: &mut Tracker, intercepted: &InterceptedCall) {
    let also_runs = intercepted.call.words[1] as u32 == GL_COMPILE_AND_EXECUTE;
    tracker.begin_end.list = Some((
        intercepted.call.words[0] as u32,
        also_runs,
        ListEffect { paints_nothing: true, ..ListEffect::default() },
    ));
    tracker.history.open_list = Some(tracker.past_of(intercepted));
}

fn end_list(tracker: &mut Tracker) {
    tracker.history.open_list = None;
    let Some((name, _, mut effect)) = tracker.begin_end.list.take() else { return };
    if effect.leaves_open == Some(false) && !effect.ends_outer {
        effect.leaves_open = None;
    }
    if effect.sets_state {
        tracker.lose_track();
    }
    let lists = &mut tracker.group.lists.lock();
    if effect == ListEffect::default() {
        lists.remove(&name)
    } else {
        lists.insert(name, effect)
    };
}

fn compile(effect: &mut ListEffect, intercepted: &InterceptedCall, called: ListEffect, is_recorded: bool) {
    let family = intercepted.call.family();
    let (leaves_open, ends_outer) = match family {
        Family::Begin => (Some(true), false),
        Family::End => (Some(false), true),
        _ => (called.leaves_open, called.ends_outer),
    };
    effect.ends_outer |= ends_outer && effect.leaves_open.is_none();
    effect.leaves_open = leaves_open.or(effect.leaves_open);
    let is_recorded = is_recorded && !is_allowed_after_begin(family);
    let is_geometry = family == Family::Begin || is_draw(family) || is_allowed_after_begin(family);
    effect.is_unrepeatable |= match family {
        Family::CallList | Family::CallLists | Family::DispatchCompute | Family::Other => true,
        Family::ShadeModel => false,
        _ => !is_geometry && is_compiled(intercepted),
    };
    effect.paints_nothing &= !may_paint(family);
    effect.sets_state |= called.sets_state || (is_recorded && is_compiled(intercepted));
}

pub fn list_only_draws(tracker: &Tracker, name: u32) -> bool {
    tracker.history.is_complete && !tracker.group.lists.lock().contains_key(&name)
}

pub fn is_list_without_pixels(tracker: &Tracker, intercepted: &InterceptedCall) -> bool {
    called_lists(tracker, intercepted).paints_nothing
}

fn may_paint(family: Family) -> bool {
    use Family::*;
    is_draw(family)
        || matches!(family, Begin | End | Vertex | CallList | CallLists | EvalMesh1 | EvalMesh2 | Other)
        || matches!(family, Clear | ClearBuffer | Accum | Bitmap | DrawPixels | CopyPixels | BlitFramebuffer)
}

fn called_lists(tracker: &Tracker, intercepted: &InterceptedCall) -> ListEffect {
    match intercepted.call.family() {
        Family::CallList => {
            tracker.group.lists.lock().get(&(intercepted.call.words[0] as u32)).copied().unwrap_or_default()
        }
        // Taking any of them to have run errs towards asking the driver nothing.
        Family::CallLists => tracker.group.lists.lock().values().fold(ListEffect::default(), |all, one| ListEffect {
            leaves_open: all.leaves_open.or(one.leaves_open.filter(|&open| open)),
            ends_outer: false,
            sets_state: all.sets_state || one.sets_state,
            is_unrepeatable: true,
            paints_nothing: false,
        }),
        _ => ListEffect::default(),
    }
}

/// Whether an open display list stores the call. The others run at once.
fn is_compiled(intercepted: &InterceptedCall) -> bool {
    const PREFIXES: &str = "glGet glIs glGen glCreate glDelete glBindBuffer glBindVertex glBindFramebuffer glBindRenderbuffer \
        glBindAttrib glBindFragData glBuffer glNamed glMap glUnmap glFramebuffer glRenderbuffer glCheck glPixelStore \
        glShader glCompile glLink glAttach glDetach glValidate glRead glFlush glFinish glNewList glEndList glDebug glObject";
    const PARTS: [&str; 6] =
        ["Pointer", "Client", "VertexAttribArray", "VertexArray", "DebugGroup", "InterleavedArrays"];
    let name = intercepted.call.func().name();
    is_allowed_after_begin(intercepted.call.family())
        || matches!(intercepted.call.family(), Family::ReadBuffer | Family::ShadeModel)
        || !(PREFIXES.split(' ').any(|prefix| name.starts_with(prefix)) || PARTS.iter().any(|part| name.contains(part)))
}

/// Whether one call of this family draws or dispatches.
pub fn is_draw(family: Family) -> bool {
    use Family::*;
    matches!(family, DrawArrays | DrawElements | DrawTransformFeedback | DispatchCompute | Rect)
}

fn is_allowed_after_begin(family: Family) -> bool {
    use Family::*;
    match family {
        Vertex | Color | SecondaryColor | Index | Normal | TexCoord | MultiTexCoord | FogCoord | EdgeFlag => true,
        VertexAttrib | Material | EvalCoord | EvalPoint | ArrayElement | CallList | CallLists | End => true,
        // Extensions add per-vertex functions that the registry does not mark.
        Other => true,
        _ => false,
    }
}
