use crate::rules::prelude::*;
use Family as F;

rule! {
    /// A piece of state is set, and set again to another value before anything uses it.
    ///
    /// The first call has no effect. That is common where each pass restores the defaults. It is a mistake where both
    /// values were meant to hold, as with two `glBlendFunc` calls ahead of two draws.
    ///
    /// ## Fix
    /// Set each value just before the draw or clear that needs it.
    ///
    /// ## Example
    /// ```diff core33
    /// -glDepthFunc(GL_LEQUAL);
    ///  glDepthFunc(GL_LESS);
    /// ```
    /// > glDepthFunc replaces an earlier value that nothing has used
    "state-overwritten": Note,
    OnSuccess(&[F::BlendFunc, F::ClearColor, F::CullFace, F::DepthFunc, F::PolygonOffset, F::Scissor, F::Viewport], check),
}

#[rustfmt::skip]
const USERS: &[Family] = &[
    F::DrawArrays, F::DrawElements, F::DrawTransformFeedback, F::Begin, F::Rect, F::CallList, F::CallLists, F::Clear,
    F::ClearBuffer, F::BlitFramebuffer, F::DrawPixels, F::CopyPixels, F::Bitmap, F::RasterPos, F::EvalMesh1, F::EvalMesh2,
    F::PushAttrib, F::Other,
];

fn check(success: &Success) -> Option<Diagnosis> {
    let (call, history) = (&success.call, success.history);
    let earlier = history.last(call.family()).filter(|past| past.frame == history.frame && history.is_complete)?;
    let differs = (0..call.words.len()).any(|at| earlier.call().float_at(at) != call.float_at(at));
    let was_used = history.last_of(USERS).is_some_and(|user| user.is_after(earlier));
    (differs && !was_used).then(|| {
        Diagnosis::new(format!("{} replaces an earlier value that nothing has used", call.name()))
            .note(format!("nothing is drawn or cleared after {}", earlier.call()))
            .related(earlier, "this call has no effect")
            .help("set each value just before the draw that needs it")
    })
}
