use super::prelude::*;

rule! {
    /// The window is blank, because blending, the logic operation or the colour mask leaves the target as it was.
    ///
    /// Multiplying into black gives black, and adding to white gives white. Such a mode is often left on from another pass.
    ///
    /// ## Fix
    /// Disable blending for this draw, or choose factors that keep the source.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  glEnable(GL_BLEND);
    /// -glBlendFunc(GL_DST_COLOR, GL_ZERO);
    /// +glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > blending with glBlendFunc(GL_DST_COLOR, GL_ZERO) cancels this draw's colour and leaves the target black
    "blending-cancels-output": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    probed.obstacle.filter(|&it| it == Obstacle::Blending)?;
    let (output, history) = (probed.evidence.output.as_ref()?, probed.history);
    let effect = format!("cancels this draw's colour and leaves the target {}", colour_text(output.under?));
    let switch = if probed.is_on(GL_COLOR_LOGIC_OP) { GL_COLOR_LOGIC_OP } else { GL_BLEND };
    let diagnosis = if probed.is_blending() {
        let setters: &[Family] = match switch {
            GL_BLEND => &[Family::BlendFunc, Family::BlendFuncSeparate, Family::BlendFunci],
            _ => &[Family::LogicOp],
        };
        Diagnosis::new(format!("blending with {} {effect}", probed.blending_text()))
            .related(history.last_of(setters), "chosen here")
            .related(probed.switched(switch), format!("{} enabled here", name(switch)))
            .related(history.last(Family::BlendEquation), "equation chosen here")
            .help(format!("call glDisable({}) before this draw, or choose a mode that keeps its colour", name(switch)))
    } else {
        let masked = ["red", "green", "blue"].into_iter().zip(probed.colour_mask()).filter(|it| !it.1).map(|it| it.0);
        Diagnosis::new(format!("glColorMask has {} turned off, which {effect}", listed(masked, "and")))
            .related(history.last(Family::ColorMask), "colour mask set here")
            .help("call glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE) before this draw")
    };
    let colour =
        if output.low == output.high { colour_text(output.low) } else { format!("up to {}", colour_text(output.high)) };
    diagnosis.note(format!("the draw's own colour is {colour}")).label("changes no pixel").on(Grounds::Passing)
}
