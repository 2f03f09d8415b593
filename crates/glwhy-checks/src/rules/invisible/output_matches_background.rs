use super::prelude::*;

rule! {
    /// The window is blank, because the draw has the colour that the window was cleared to.
    ///
    /// White on white is the usual form: fixed function draws in white by default, and colours on a scale of 0 to 255 are
    /// all clamped to white.
    ///
    /// ## Fix
    /// Change the draw's colour or the clear colour.
    ///
    /// ## Example
    /// ```diff compat21
    ///  glClearColor(1, 1, 1, 1);
    /// -glColor3f(200, 100, 50);
    /// +glColor3ub(200, 100, 50);
    ///  EACH_FRAME { glRectf(-0.5, -0.5, 0.5, 0.5); }
    /// ```
    /// > this draw writes white, the same colour as the background
    "output-matches-background": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    probed.obstacle.filter(|&it| it == Obstacle::SameColour)?;
    let output = probed.evidence.output.as_ref().filter(|output| output.low[..3] == output.high[..3])?;
    // With no clear, it may be the draw's own work of the frame before.
    probed.evidence.clears.iter().find(|clear| clear.bit == GL_COLOR_BUFFER_BIT)?;
    let colour = colour_text(output.low);
    let diagnosis = Diagnosis::new(format!("this draw writes {colour}, the same colour as the background"))
        .related(probed.history.last(Family::ClearColor), "clear colour set here");
    blame_colour(probed, diagnosis)
        .label(format!("covers {}, all {colour}", counted(output.pixels, "pixel")))
        .help("change the draw's colour or the clear colour; the parts of a colour run from 0 to 1")
        .on(Grounds::Passing)
}
