use super::prelude::*;

rule! {
    /// The window is blank, because every fragment fails the stencil test.
    ///
    /// Either the pass that should mark the stencil buffer wrote nothing, or the test was left on after its use. A pass writes
    /// only with the test enabled, an operation other than `GL_KEEP`, and a `glStencilMask` other than 0.
    ///
    /// ## Fix
    /// Make the marking pass write the value that the test expects, or disable `GL_STENCIL_TEST`.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  glEnable(GL_STENCIL_TEST);
    /// +glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    ///  EACH_FRAME {
    ///      glClear(GL_STENCIL_BUFFER_BIT);
    ///      glColorMask(0, 0, 0, 0);
    ///      glStencilFunc(GL_ALWAYS, 1, 0xFF);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    ///      glColorMask(1, 1, 1, 1);
    ///      glStencilFunc(GL_EQUAL, 1, 0xFF);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    ///  }
    /// ```
    /// > every fragment of this draw fails the stencil test, which is GL_EQUAL with reference 1 and mask 0xFF
    "stencil-test-rejects-draw": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    probed.obstacle.filter(|&it| it == Obstacle::Stencil)?;
    let (function, reference) = (probed.stencil_test()?, probed.int(GL_STENCIL_REF)?);
    // That is a way to mark the stencil buffer without colour.
    if function == GL_NEVER && probed.writes_stencil() {
        return None;
    }
    let test = format!(
        "{} with reference {reference} and mask {:#X}",
        name(function),
        probed.uint(GL_STENCIL_VALUE_MASK)? & 0xFF
    );
    let stored = probed.evidence.tests.as_ref().and_then(|tests| tests.stored_stencil);
    let history = probed.history;
    let operation = history.last_of(&[Family::StencilOp, Family::StencilOpSeparate]);
    let is_masked = probed.uint(GL_STENCIL_WRITEMASK).is_some_and(|mask| mask & 0xFF == 0);
    Diagnosis::new(format!("every fragment of this draw fails the stencil test, which is {test}"))
        .note_if(stored.map(|it| format!("the stencil buffer holds {} there", range_text(it.map(f32::from)))))
        .note_if((operation.is_none() && history.is_complete).then_some(
            "glStencilOp is never called, so every operation is GL_KEEP and no draw writes the stencil buffer",
        ))
        .note_if(is_masked.then_some("glStencilMask is 0 at this draw, which keeps draws and clears from writing"))
        .related(history.last_of(&[Family::StencilFunc, Family::StencilFuncSeparate]), "test chosen here")
        .related(probed.switched(GL_STENCIL_TEST), "stencil test enabled here")
        .related(history.last(Family::StencilMask).filter(|_| is_masked), "stencil writes turned off here")
        .related(probed.last_clear(GL_STENCIL_BUFFER_BIT), "stencil last cleared here")
        .label(relaxed_label(probed, "with the stencil test off"))
        .help("make an earlier pass write the value that this test expects, or call glDisable(GL_STENCIL_TEST)")
        .on(Grounds::State)
}
