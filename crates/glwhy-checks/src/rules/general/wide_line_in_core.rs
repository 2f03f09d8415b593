use crate::rules::prelude::*;

rule! {
    /// A line width above 1 is set in a forward-compatible context.
    ///
    /// Wide lines are deprecated. A forward-compatible context, which is the only kind of core context on macOS,
    /// refuses them. In other core contexts they work, and the finding is a note.
    ///
    /// ## Fix
    /// Draw a wide line as two triangles, or leave out the forward-compatible flag where the platform allows.
    ///
    /// ## Example
    /// ```diff core33
    /// -glLineWidth(3.0f);
    /// +glLineWidth(1.0f);
    /// ```
    /// > glLineWidth(3) works here, but
    "wide-line-in-core": Error,
    OnFailure(&[Family::LineWidth], &[GL_INVALID_VALUE], refused),
    OnSuccess(&[Family::LineWidth], accepted),
}

const HELP: &str = "keep the width at 1, and draw wide lines as triangles";

fn wide(view: &View, call: &Call) -> Option<f32> {
    call.float(Arg::Width).filter(|&width| width > 1.0 && view.profile().is_core()).map(|width| width as f32)
}

fn refused(failure: &Failure) -> Option<Diagnosis> {
    let width = wide(failure, &failure.call)?;
    let why = "wide lines were removed from forward-compatible core contexts, where the width is at most 1";
    Some(Diagnosis::new(format!("glLineWidth({width}) is refused: {why}")).help(HELP))
}

fn accepted(success: &Success) -> Option<Diagnosis> {
    let width = wide(success, &success.call)?;
    let why = "a forward-compatible core context, as on macOS, refuses any width above 1";
    Some(Diagnosis::new(format!("glLineWidth({width}) works here, but {why}")).help(HELP).severity(Severity::Note))
}
