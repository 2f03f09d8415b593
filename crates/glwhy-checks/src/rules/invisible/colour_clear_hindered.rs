use super::prelude::*;

rule! {
    /// The clear that starts a frame does not reach its whole target, because of state that was left on.
    ///
    /// A clear obeys the scissor test, the colour mask and rasteriser discard. What it misses keeps an old picture, so moving
    /// things leave trails.
    ///
    /// ## Fix
    /// Put the state back when the pass that needs it ends, or just before the clear.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  EACH_FRAME {
    ///      glDisable(GL_SCISSOR_TEST);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    ///      glEnable(GL_SCISSOR_TEST);
    ///      glScissor(0, 0, 16, 16);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    /// +    glDisable(GL_SCISSOR_TEST);
    ///  }
    /// ```
    /// > the window is not cleared as a whole: the scissor test limits the clear to a box of 16 x 16
    "colour-clear-hindered": Warning,
    OnDraw(after_masked_clear),
}

fn after_masked_clear(draw: &Draw) -> Option<Diagnosis> {
    let clear = draw.masked_clear(GL_COLOR_BUFFER_BIT).filter(|_| !draw.masks_colour())?;
    let target = draw.framebuffer();
    explain(&clear, &if target.is_window() { "the window".to_owned() } else { target.to_string() })
        .map(Diagnosis::certain)
}

/// For a clear that was whole in an earlier frame.
pub fn diagnosis(clear: &Clear) -> Option<Diagnosis> {
    clear.hindered_by.as_ref().filter(|by| by.frame < clear.past.frame)?;
    explain(clear, "the window")
}

fn explain(clear: &Clear, target: &str) -> Option<Diagnosis> {
    let left_in = clear.hindered_by.as_ref()?.frame;
    let diagnosis = Diagnosis::new(format!("{target} is not cleared as a whole: {}", clear.failure()?))
        .note(format!("that state was left on by frame {left_in}; before that, this clear reached all of {target}"));
    let mut diagnosis = clear.blame(diagnosis).at(&clear.past).label("leaves the old picture");
    diagnosis.related.truncate(1);
    Some(match clear.hindrance? {
        Hindrance::Mask => diagnosis.about(Subject::Topic("colour mask", 0)),
        Hindrance::RasterizerDiscard => diagnosis.about(Subject::Topic("rasterizer discard", 0)),
        Hindrance::Scissor(_) => diagnosis,
    })
}
