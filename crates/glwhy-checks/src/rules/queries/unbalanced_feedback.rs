use super::feedback::{Phase, phase};
use crate::rules::prelude::*;
use Family::{BeginTransformFeedback as Begin, EndTransformFeedback as End};
use Family::{PauseTransformFeedback as Pause, ResumeTransformFeedback as Resume};

rule! {
    /// Transform feedback is begun, paused, resumed or ended out of turn.
    ///
    /// It is begun once, may then be paused and resumed in turn, and is ended once.
    ///
    /// ## Fix
    /// Give each `glBeginTransformFeedback` one `glEndTransformFeedback`, and each pause one resume.
    ///
    /// ## Example
    /// ```diff core33
    /// -glEndTransformFeedback();
    ///  glFlush();
    /// ```
    /// > glEndTransformFeedback is called while transform feedback is not active
    "unbalanced-feedback": Error,
    OnFailure(STEPS, &[GL_INVALID_OPERATION], check),
}

const STEPS: &[Family] = &[Begin, Pause, Resume, End];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (state, help) = match (failure.call.family(), phase(failure)) {
        (Begin, Phase::Running | Phase::Paused) => ("already active", "call glEndTransformFeedback first"),
        (Pause | Resume | End, Phase::Inactive) => ("not active", "call glBeginTransformFeedback first"),
        (Pause, Phase::Paused) => ("already paused", "pause it once"),
        (Resume, Phase::Running) => ("not paused", "resume it only after glPauseTransformFeedback"),
        _ => return None,
    };
    Some(
        Diagnosis::new(format!("{} is called while transform feedback is {state}", failure.call.name()))
            .related(failure.history.last_of(STEPS), "its state was last changed here")
            .help(help)
            .about(Subject::Call(Begin)),
    )
}
