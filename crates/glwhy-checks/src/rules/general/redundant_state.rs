use crate::rules::prelude::*;
use Family as F;

rule! {
    /// A call binds or sets what the same frame has already bound or set.
    ///
    /// It is harmless, and often simpler than keeping track. Each such call costs a little time in the driver.
    ///
    /// ## Fix
    /// None is needed. In a hot loop, move the call out, or sort the draws by program and texture.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint drawing = use_plain();
    /// -glUseProgram(drawing);
    /// ```
    /// > glUseProgram changes nothing
    "redundant-state": Note,
    OnSuccess(SETTERS, check),
}

#[rustfmt::skip]
const SETTERS: &[Family] = &[
    F::UseProgram, F::BindVertexArray, F::BindFramebuffer, F::BindBuffer, F::BindTexture, F::Enable, F::Disable,
    F::BlendFunc, F::DepthFunc, F::DepthMask, F::CullFace, F::Viewport,
];

/// What else can change the state that a family sets.
fn rivals(family: Family) -> &'static [Family] {
    match family {
        F::UseProgram => &[F::LinkProgram],
        F::BindVertexArray => &[F::DeleteVertexArrays],
        F::BindFramebuffer => &[F::DeleteFramebuffers],
        F::BindBuffer => &[F::BindVertexArray, F::BindBufferBase, F::BindBufferRange, F::DeleteBuffers],
        F::BindTexture => &[F::ActiveTexture, F::BindTextureUnit, F::BindTextures, F::DeleteTextures],
        F::Enable => &[F::Disable, F::Disablei, F::ActiveTexture],
        F::Disable => &[F::Enable, F::Enablei, F::ActiveTexture],
        F::BlendFunc => &[F::BlendFuncSeparate, F::BlendFunci, F::BlendFuncSeparatei],
        F::Viewport => &[F::ViewportArrayv, F::ViewportIndexedf, F::ViewportIndexedfv],
        _ => &[],
    }
}

fn check(success: &Success) -> Option<Diagnosis> {
    let (call, history) = (&success.call, success.history);
    let earlier = history.last(call.family()).filter(|past| past.frame == history.frame && history.is_complete)?;
    let is_same = (0..call.words.len()).all(|at| earlier.call().int_at(at) == call.int_at(at));
    let others = [rivals(call.family()), &[F::PopAttrib, F::PopClientAttrib, F::CallList, F::CallLists, F::Other]];
    let was_changed = others.iter().any(|families| history.last_of(families).is_some_and(|it| it.is_after(earlier)));
    (is_same && !was_changed).then(|| {
        Diagnosis::new(format!("{} changes nothing: the same call was already made in this frame", call.name()))
            .related(earlier, "already set here")
            .help("if this is a hot loop, make the call once")
    })
}
