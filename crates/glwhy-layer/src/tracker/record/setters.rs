//! Records who wrote which bytes, and who set each part of fixed function, while the user asks about a picture.

use super::acted_on;
use crate::base::memory;
use crate::tracker::Tracker;
use glwhy_checks::Call;
use glwhy_checks::history::{History, Moment, NumberedCall, Setters};
use glwhy_checks::state::Attribute;
use glwhy_gl::consts::*;
use glwhy_gl::{Arg, Family, Function, Kind};
use glwhy_report::SiteId;

/// A matrix that is never loaded afresh keeps only its last steps.
const MOST_MATRIX_STEPS: usize = 32;
/// In a frame that nobody examines, so many steps of the modelview matrix are recorded. A program that makes more
/// places each object anew in every frame.
const MOST_UNEXAMINED_STEPS: u32 = 64;

type Note = fn(&mut Tracker, &Call, Moment) -> Option<()>;

/// Records the calls of one function.
#[derive(Clone, Copy)]
pub struct Setter {
    note: Note,
    /// Whether it changes the top of the chosen stack of matrices.
    is_step: bool,
}

fn note_of(function: &Function) -> Option<Note> {
    use Family::*;
    let note_matrix = if function.position(Arg::Mode).is_some() { note_named_matrix } else { note_chosen_matrix };
    Some(match function.family {
        BufferData | BufferStorage | BufferSubData | CopyBufferSubData | ClearBufferData | ClearBufferSubData => {
            note_bytes
        }
        MapBuffer | MapBufferRange => note_bytes,
        Light | LightModel | Material | Fog | TexEnv | TexGen | ClipPlane => note_parameter,
        LoadIdentity | LoadMatrix | LoadTransposeMatrixd | LoadTransposeMatrixf | PushMatrix | PopMatrix => note_matrix,
        MultMatrix | MultTransposeMatrixd | MultTransposeMatrixf | Translate | Rotate | Scale | Ortho | Frustum => {
            note_matrix
        }
        _ => return None,
    })
}

impl Setter {
    pub fn of(function: &Function) -> Option<Self> {
        let is_step = matches!(
            function.family,
            Family::Translate | Family::Rotate | Family::Scale | Family::MultMatrix | Family::LoadMatrix
        );
        note_of(function).map(|note| Self { note, is_step: is_step && function.position(Arg::Mode).is_none() })
    }

    /// Whether a call in a frame that nobody examines would only forget steps that are forgotten already.
    #[inline(always)]
    pub fn is_needless(self, history: &History) -> bool {
        self.is_step && history.setters.steps_forgotten_in == history.frame && chosen_matrix(history) == GL_MODELVIEW
    }

    /// For a call that has succeeded. `is_examined` if a question may be about its frame.
    pub fn note(self, tracker: &mut Tracker, call: &Call, site: SiteId, is_examined: bool) -> Option<()> {
        let History { frame, context, order, ref mut setters, .. } = tracker.history;
        if is_examined || setters.unexamined_steps.0 != frame {
            setters.unexamined_steps = (frame, 0);
        }
        (self.note)(tracker, call, Moment { site, frame, context, order })
    }
}

fn note_bytes(tracker: &mut Tracker, call: &Call, moment: Moment) -> Option<()> {
    let (_, name) = acted_on(tracker, call)?;
    let (writers, access) = (tracker.history.setters.bytes.entry(name).or_default(), call.uint(Arg::Access));
    let is_write = match call.family() {
        Family::BufferData | Family::BufferStorage => {
            writers.clear();
            call.pointer(Arg::Data) != Some(0)
        }
        Family::MapBuffer => access? != GL_READ_ONLY,
        Family::MapBufferRange => access? & GL_MAP_WRITE_BIT != 0,
        _ => true,
    };
    let range = super::buffers::bytes_named_by(call);
    (is_write && !range.is_empty()).then(|| writers.insert(range, moment))
}

fn note_parameter(tracker: &mut Tracker, call: &Call, moment: Moment) -> Option<()> {
    let object = call.uint([Arg::Light, Arg::Plane, Arg::Coord]).unwrap_or(0);
    let names = match call.uint(Arg::Pname).unwrap_or(0) {
        GL_AMBIENT_AND_DIFFUSE => vec![GL_AMBIENT, GL_DIFFUSE],
        name => vec![name],
    };
    tracker.history.setters.parameters.extend(names.into_iter().map(|name| ((call.family(), object, name), moment)));
    Some(())
}

#[inline(always)]
fn chosen_matrix(history: &History) -> u32 {
    history.last(Family::MatrixMode).map_or(GL_MODELVIEW, |past| past.words[0] as u32)
}

fn note_named_matrix(tracker: &mut Tracker, call: &Call, moment: Moment) -> Option<()> {
    note_matrix(&mut tracker.history.setters, call.uint(Arg::Mode)?, call, moment)
}

fn note_chosen_matrix(tracker: &mut Tracker, call: &Call, moment: Moment) -> Option<()> {
    let chosen = chosen_matrix(&tracker.history);
    note_matrix(&mut tracker.history.setters, chosen, call, moment)
}

fn note_matrix(setters: &mut Setters, mode: u32, call: &Call, moment: Moment) -> Option<()> {
    use Family::*;
    setters.unexamined_steps.1 = setters.unexamined_steps.1.saturating_add((mode == GL_MODELVIEW).into());
    let is_skipped = mode == GL_MODELVIEW && setters.unexamined_steps.1 > MOST_UNEXAMINED_STEPS;
    setters.steps_forgotten_in = if is_skipped && call.family() != PopMatrix { moment.frame } else { 0 };
    let stack = setters.matrices.entry(mode).or_default();
    if stack.is_empty() {
        stack.push(Vec::new());
    }
    match call.family() {
        PopMatrix => drop(stack.pop()),
        PushMatrix if is_skipped => stack.push(Vec::new()),
        PushMatrix => stack.push(stack.last()?.clone()),
        _ if is_skipped => stack.last_mut()?.clear(),
        family => {
            let is_load = matches!(family, LoadIdentity | LoadMatrix | LoadTransposeMatrixd | LoadTransposeMatrixf);
            let steps = stack.last_mut()?;
            steps.drain(..steps.len().saturating_sub(if is_load { 0 } else { MOST_MATRIX_STEPS }));
            steps.push(NumberedCall { moment, func: call.function.func, numbers: numbers_of(call) });
        }
    }
    Some(())
}

/// The arguments of a call that sends a vertex or a matrix. The function's name tells what a pointer leads to.
pub fn numbers_of(call: &Call) -> Vec<f64> {
    let name = call.func().name().trim_end_matches('v');
    let types = [
        ("ub", GL_UNSIGNED_BYTE),
        ("us", GL_UNSIGNED_SHORT),
        ("ui", GL_UNSIGNED_INT),
        ("b", GL_BYTE),
        ("s", GL_SHORT),
        ("i", GL_INT),
        ("d", GL_DOUBLE),
    ];
    let component_type = types.iter().find(|it| name.ends_with(it.0)).map_or(GL_FLOAT, |it| it.1);
    let one = Attribute { size: 1, component_type, ..Attribute::default() };
    let count = match name.chars().find_map(|it| it.to_digit(10)) {
        _ if name.contains("Matrix") => 16,
        _ if call.family() == Family::Material && call.uint(Arg::Pname) != Some(GL_SHININESS) => 4,
        _ if call.family() == Family::Rect => 2,
        digit => digit.unwrap_or(1) as usize,
    };
    let numbers = |at: usize| match call.params()[at].kind {
        Kind::Pointer => {
            let bytes = memory::read(call.words[at], count * one.bytes() as usize).unwrap_or_default();
            bytes.chunks(one.bytes() as usize).filter_map(|it| Some(one.decode(it)?[0].into())).collect()
        }
        _ => vec![call.float_at(at)],
    };
    (0..call.params().len()).flat_map(numbers).collect()
}
