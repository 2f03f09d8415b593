use super::prelude::*;

rule! {
    /// The window is blank, because the draw lies outside the scissor box.
    ///
    /// The scissor test stays on until it is disabled, for clears too. Its box is counted from the bottom left.
    ///
    /// ## Fix
    /// Call `glDisable(GL_SCISSOR_TEST)` when the clipped drawing is done, or set a box that holds the draw.
    ///
    /// ## Example
    /// ```diff es20
    ///  use_plain();
    ///  triangle();
    ///  glEnable(GL_SCISSOR_TEST);
    ///  glScissor(0, 60, 4, 4);
    /// +glDisable(GL_SCISSOR_TEST);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the scissor test removes all of this draw: its box is 4 x 4 at (0, 60)
    "scissor-misses-draw": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    probed.obstacle.filter(|&it| it == Obstacle::Gate(Gate::Scissor))?;
    let (scissor, size) = (probed.scissor_rect()?, probed.evidence.target);
    let remark = match scissor.within(&size).is_empty() {
        _ if scissor.is_empty() => ", which is empty".to_owned(),
        true => format!(", outside the target of {size}"),
        false => String::new(),
    };
    let output = probed.evidence.output.as_ref().filter(|output| output.pixels > 0);
    Diagnosis::new(format!("the scissor test removes all of this draw: its box is {scissor}{remark}"))
        .note_if(output.map(|output| format!("the draw covers {}, counted from the bottom left", output.bounds)))
        .related(probed.switched(GL_SCISSOR_TEST), "scissor test enabled here")
        .related(probed.history.last(Family::Scissor), "box set here")
        .label(relaxed_label(probed, "with the scissor test off"))
        .help("call glDisable(GL_SCISSOR_TEST) before this draw, or give glScissor a box that holds it")
        .on(Grounds::State)
}
