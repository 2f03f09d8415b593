use super::prelude::*;

rule! {
    /// A draw is tested against a stencil buffer that was not cleared for this frame.
    ///
    /// The marks of earlier frames pile up, so a moving mask leaves a trail. A clear obeys `glStencilMask`, so a mask that
    /// was left at 0 makes it do nothing.
    ///
    /// ## Fix
    /// Clear with `GL_STENCIL_BUFFER_BIT` at the start of each frame, after `glStencilMask(0xFF)`.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  glEnable(GL_STENCIL_TEST);
    ///  glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    ///  for (int frame = 0; frame < 5; frame++) {
    /// +    glStencilMask(0xFF);
    ///      glClear(GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    ///      glStencilMask(0xFF);
    ///      glStencilFunc(GL_ALWAYS, 1, 0xFF);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    ///      glStencilMask(0);
    ///      glStencilFunc(GL_EQUAL, 1, 0xFF);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    ///      present();
    ///  }
    /// ```
    /// > the stencil buffer is not cleared: glStencilMask(0) has stencil writes off during the clear
    ///
    /// ```diff es20
    ///  use_plain();
    ///  triangle();
    ///  glEnable(GL_STENCIL_TEST);
    ///  glStencilFunc(GL_EQUAL, 0, 0xFF);
    ///  glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    ///  for (int frame = 0; frame < 5; frame++) {
    /// -    glClear(GL_COLOR_BUFFER_BIT);
    /// +    glClear(GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    ///      present();
    ///  }
    /// ```
    /// > the stencil test is on, but the stencil buffer is never cleared
    "stencil-not-cleared": Warning,
    OnDraw(after_masked_clear),
    OnProbe(check),
}

fn after_masked_clear(draw: &Draw) -> Option<Diagnosis> {
    let clear = draw.masked_clear(GL_STENCIL_BUFFER_BIT)?;
    let function = draw.stencil_test().filter(|it| ![GL_ALWAYS, GL_NEVER].contains(it))?;
    let diagnosis = Diagnosis::new(format!("the stencil buffer is not cleared: {}", clear.failure()?))
        .label(format!("tested with {} against old values", name(function)))
        .about(Subject::Topic("stale stencil", draw.framebuffer().name.into()));
    Some(clear.blame(diagnosis).certain())
}

fn check(probed: &Probed) -> Option<Explanation> {
    let stale = probed.evidence.stale.as_ref().filter(|stale| stale.bit == GL_STENCIL_BUFFER_BIT)?;
    let (function, last) = (name(probed.stencil_test()?), probed.last_clear(stale.bit));
    let is_rejected = probed.obstacle == Some(Obstacle::Stencil);
    let colour = probed.evidence.clears.iter().rfind(|clear| clear.bit == GL_COLOR_BUFFER_BIT);
    let diagnosis = match (&stale.attempt, last) {
        (Some(attempt), _) => {
            attempt.blame(Diagnosis::new(format!("the stencil buffer is not cleared: {}", attempt.failure()?)))
        }
        // Covering passes that put the stencil back to zero need only one clear.
        (None, Some(_)) if !is_rejected => return None,
        (None, last) => Diagnosis::new(match last {
            Some(last) => format!("the stencil buffer has not been cleared since frame {}", last.frame),
            None => "the stencil test is on, but the stencil buffer is never cleared".to_owned(),
        })
        .related(colour.map(|clear| &clear.past), "this clear lacks GL_STENCIL_BUFFER_BIT")
        .related(last, "stencil last cleared here")
        .help("clear with GL_STENCIL_BUFFER_BIT too, in each frame"),
    };
    diagnosis
        .note_if(is_rejected.then(|| format!("every fragment of this draw fails {function}")))
        .related(probed.switched(GL_STENCIL_TEST), "stencil test enabled here")
        .label(format!("tested with {function} against old values"))
        .about(Subject::Topic("stale stencil", probed.framebuffer().name.into()))
        .on(if is_rejected && last.is_some() && stale.attempt.is_none() { Grounds::State } else { Grounds::Specific })
}
