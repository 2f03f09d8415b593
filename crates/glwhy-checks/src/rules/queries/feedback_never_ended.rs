use crate::rules::prelude::*;

rule! {
    /// `glDrawTransformFeedback` is given an object that has captured nothing yet.
    ///
    /// The number of vertices comes from the object's last finished capture, so there must have been one.
    ///
    /// ## Fix
    /// In the first frame draw with `glDrawArrays`, and use the feedback object from the second on.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint feedback;
    ///  glCreateTransformFeedbacks(1, &feedback);
    ///  use_plain();
    ///  triangle();
    /// -glDrawTransformFeedback(GL_TRIANGLES, feedback);
    /// +glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > no capture has ever been ended
    "feedback-never-ended": Error,
    OnFailure(&[Family::DrawTransformFeedback], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let name = failure.call.uint(Arg::Id)?;
    let object = failure.object(ObjectKind::TransformFeedback, name);
    let born = object.and_then(|object| object.born.as_ref());
    let last_end = failure.history.last(Family::EndTransformFeedback);
    let never_ended = last_end.is_none_or(|end| born.is_some_and(|born| born.is_after(end)));
    (never_ended && failure.history.is_complete).then(|| {
        let title = failure.title(ObjectKind::TransformFeedback, name);
        Diagnosis::new(format!(
            "{} cannot draw from {title}: no capture has ever been ended on it",
            failure.call.name()
        ))
        .related(born, "made here")
        .help("draw with glDrawArrays until glEndTransformFeedback has run with this object bound")
    })
}
