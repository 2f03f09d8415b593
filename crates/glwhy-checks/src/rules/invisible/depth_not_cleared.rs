use super::prelude::*;

rule! {
    /// A draw is tested against a depth buffer that was not cleared for this frame.
    ///
    /// The buffer still holds the depths of earlier frames, or whatever it was born with, so things vanish, flicker or
    /// leave holes where they once were. A clear obeys `glDepthMask` and the scissor test, so it can also run and do nothing.
    ///
    /// ## Fix
    /// Clear with `GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT` at the start of each frame, with depth writes on.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  glEnable(GL_DEPTH_TEST);
    ///  for (int frame = 0; frame < 5; frame++) {
    /// -    glClear(GL_COLOR_BUFFER_BIT);
    /// +    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    ///      present();
    ///  }
    /// ```
    /// > the depth test is on, but the depth buffer is never cleared
    ///
    /// ```diff es20
    ///  use_plain();
    ///  triangle();
    ///  glEnable(GL_DEPTH_TEST);
    ///  for (int frame = 0; frame < 5; frame++) {
    /// +    glDepthMask(GL_TRUE);
    ///      glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    ///      glDepthMask(GL_TRUE);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    ///      glDepthMask(GL_FALSE);
    ///      present();
    ///  }
    /// ```
    /// > the depth buffer is not cleared: glDepthMask(GL_FALSE) has depth writes off during the clear
    ///
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  glEnable(GL_DEPTH_TEST);
    ///  glScissor(0, 0, 8, 8);
    ///  for (int frame = 0; frame < 5; frame++) {
    ///      glClear(GL_COLOR_BUFFER_BIT);
    /// -    glEnable(GL_SCISSOR_TEST);
    ///      glClear(GL_DEPTH_BUFFER_BIT);
    ///      glDisable(GL_SCISSOR_TEST);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    ///      present();
    ///  }
    /// ```
    /// > the depth buffer is not cleared: the scissor test limits the clear to a box
    "depth-not-cleared": Warning,
    OnDraw(after_masked_clear),
    OnProbe(check),
}

fn buffer_of(draw: &Draw) -> String {
    let target = draw.framebuffer();
    if target.is_window() { "the depth buffer".to_owned() } else { format!("the depth buffer of {target}") }
}

fn after_masked_clear(draw: &Draw) -> Option<Diagnosis> {
    let clear = draw.masked_clear(GL_DEPTH_BUFFER_BIT)?;
    // A mask that was set for this clear, and stays, may keep the depths on purpose.
    let is_left_over = clear.hindered_by.as_ref()?.frame < clear.past.frame;
    let function = draw.depth_test().filter(|&it| it != GL_ALWAYS && (is_left_over || draw.writes_depth()))?;
    let diagnosis = Diagnosis::new(format!("{} is not cleared: {}", buffer_of(draw), clear.failure()?))
        .note_if((!draw.writes_depth()).then_some("they are still off, so this draw writes no depth either"))
        .label(format!("tested with {} against old depths", name(function)))
        .about(Subject::Topic("stale depth", draw.framebuffer().name.into()));
    Some(clear.blame(diagnosis).certain())
}

fn check(probed: &Probed) -> Option<Explanation> {
    let (function, evidence) = (probed.depth_test()?, probed.evidence);
    let last = probed.last_clear(GL_DEPTH_BUFFER_BIT);
    let stale = evidence.stale.as_ref().filter(|stale| stale.bit == GL_DEPTH_BUFFER_BIT);
    let attempt = stale.and_then(|stale| stale.attempt.as_ref());
    let is_rejected = probed.obstacle == Some(Obstacle::Depth) && function != GL_NEVER;
    let loses = evidence.is_early && evidence.tests.as_ref().is_some_and(|tests| tests.loses_to_depth);
    // Under a strict function, even a still picture fails against its own depths of the frame before.
    let must_lose = probed.writes_depth() && (matches!(function, GL_LESS | GL_GREATER) || attempt.is_some());
    let is_old = last.is_none_or(|past| past.frame < probed.history.frame) && probed.history.is_complete;
    let grounds = match stale {
        // Depths that no draw changes any more may be kept on purpose.
        Some(_)
            if must_lose
                || ((is_rejected || loses) && (probed.writes_depth() || attempt.is_some() || last.is_none())) =>
        {
            Grounds::Specific
        }
        _ if is_rejected && is_old && evidence.depth_writer.is_none() => Grounds::State,
        _ => return None,
    };
    let (target, buffer) = (probed.framebuffer(), buffer_of(probed));
    let colour = evidence.clears.iter().rfind(|clear| clear.bit == GL_COLOR_BUFFER_BIT).map(|clear| &clear.past);
    let diagnosis = match (attempt, last) {
        (Some(attempt), _) => attempt.blame(Diagnosis::new(format!("{buffer} is not cleared: {}", attempt.failure()?))),
        (None, last) => Diagnosis::new(match last {
            Some(last) => format!("the depth test is on, but {buffer} has not been cleared since frame {}", last.frame),
            None => format!("the depth test is on, but {buffer} is never cleared"),
        })
        .related(colour, "this clear lacks GL_DEPTH_BUFFER_BIT")
        .related(last, "depth last cleared here")
        .help(format!("clear with GL_DEPTH_BUFFER_BIT too, in each frame, while {target} is bound")),
    };
    let diagnosis = diagnosis.related(probed.switched(GL_DEPTH_TEST), "depth test enabled here");
    let function = name(function);
    match is_rejected {
        true => blame_depth(probed, diagnosis.note(format!("every fragment of this draw fails {function}"))),
        false => diagnosis.label(format!("tested with {function} against old depths")),
    }
    .about(Subject::Topic("stale depth", target.name.into()))
    .on(grounds)
}
