use super::prelude::*;

rule! {
    /// A draw runs with every colour channel masked, and the window is blank or the draw writes nothing else.
    ///
    /// `glColorMask` stays as it was set, for clears too. It is usually left off after a depth or stencil pass.
    ///
    /// ## Fix
    /// Call `glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE)` when that pass ends.
    ///
    /// ## Example
    /// ```diff es20
    ///  use_plain();
    ///  triangle();
    ///  glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    /// +glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > colour writes are turned off by glColorMask
    "colour-writes-masked": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    probed.obstacle.filter(|&it| it == Obstacle::ColourMask && !probed.has_hidden_output())?;
    let set = probed.history.last_of(&[Family::ColorMask, Family::ColorMaski]);
    let spares_some = probed.colour_mask()[3] || set.is_some_and(|past| past.func == Func::ColorMaski);
    let is_idle = !(spares_some || probed.writes_depth() || probed.stencil_test().is_some());
    // An engine masks a whole shadow pass, and may send draws through it that write nothing.
    let writer = probed.evidence.depth_writer.as_ref().filter(|_| probed.framebuffer().name != 0);
    let is_depth_pass = writer.zip(set).is_some_and(|(writer, set)| writer.is_after(set));
    // A mask that is set last of all, in this frame, is meant for this pass, whatever that then comes to.
    let switches = [GL_DEPTH_TEST, GL_STENCIL_TEST].map(|it| probed.switched(it));
    let depth_mask = probed.history.last(Family::DepthMask).filter(|_| probed.int(GL_DEPTH_WRITEMASK) == Some(0));
    let is_own = set.is_some_and(|set| {
        let is_fresh = set.frame == probed.history.frame && probed.history.last(Family::DepthMask).is_some();
        is_fresh && switches.into_iter().chain([depth_mask]).flatten().all(|other| set.is_after(other))
    });
    Diagnosis::new("colour writes are turned off by glColorMask, so this draw changes no pixel")
        .note_if(is_idle.then_some("it writes no depth or stencil either, and no query is active"))
        .related(set, "colour writes turned off here")
        .label("0 pixels")
        .help("call glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE) before this draw and before the clear")
        .about(Subject::Topic("colour mask", 0))
        .on(if is_idle && !is_depth_pass && !is_own { Grounds::Specific } else { Grounds::State })
}
