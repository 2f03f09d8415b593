//! The state of transform feedback.

use crate::rules::prelude::*;
use crate::state::Program;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Inactive,
    Running,
    Paused,
}

pub fn phase(view: &View) -> Phase {
    let is_set = |name| view.int(name).map(|value| value != 0);
    // Before GL 4.0 it cannot be asked, and cannot be paused.
    let remembered = || {
        let last = view.history.last_of(&[Family::BeginTransformFeedback, Family::EndTransformFeedback]);
        last.is_some_and(|past| past.call().family() == Family::BeginTransformFeedback)
    };
    match is_set(GL_TRANSFORM_FEEDBACK_ACTIVE).unwrap_or_else(remembered) {
        false => Phase::Inactive,
        true if is_set(GL_TRANSFORM_FEEDBACK_PAUSED) == Some(true) => Phase::Paused,
        true => Phase::Running,
    }
}

/// The last `glBeginTransformFeedback`.
pub fn begin<'a>(view: &View<'a>) -> Option<&'a Past> {
    view.history.last(Family::BeginTransformFeedback)
}

/// The program whose outputs would be captured: that of the last stage before the rasteriser.
pub fn source<'a>(view: &View<'a>) -> Option<Program<'a>> {
    view.current_program().or_else(|| {
        let pipeline = view.uint(GL_PROGRAM_PIPELINE_BINDING).filter(|&name| name != 0)?;
        let of_stage = |stage| view.program_named(view.ask(Func::GetProgramPipelineiv, &[pipeline, stage])?.uint());
        [GL_GEOMETRY_SHADER, GL_TESS_EVALUATION_SHADER, GL_VERTEX_SHADER].into_iter().find_map(of_stage)
    })
}

/// The names that a program was last told to capture.
pub fn captured<'a>(program: &Program<'a>) -> &'a [String] {
    program.history().and_then(|object| object.program.as_ref()).map_or(&[], |history| &history.captured)
}
