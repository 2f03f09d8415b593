use super::prelude::*;

rule! {
    /// The window is blank, because the viewport is empty or puts the draw outside its target.
    ///
    /// The viewport is the rectangle of pixels that -1 to 1 stands for. It is often set from a size that no resize event
    /// has filled in yet, or with the size in the place of the position.
    ///
    /// ## Fix
    /// Call `glViewport(0, 0, width, height)` with the target's size in pixels.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    /// -glViewport(SIZE, SIZE, 0, 0);
    /// +glViewport(0, 0, SIZE, SIZE);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the viewport is 0 x 0 at (64, 64), which is empty
    "viewport-misses-draw": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    probed.obstacle.filter(|&it| it == Obstacle::Viewport)?;
    let (viewport, size, target) = (probed.viewport_rect()?, probed.evidence.target, probed.framebuffer());
    let effect = match viewport.within(&size).is_empty() {
        _ if viewport.is_empty() => "is empty".to_owned(),
        true => format!("lies outside {target}"),
        false => format!("puts this draw outside {target}"),
    };
    let set = probed.history.last_of(&[Family::Viewport, Family::ViewportIndexedf, Family::ViewportArrayv]);
    Diagnosis::new(format!("the viewport is {viewport}, which {effect}"))
        .note(format!("{target} is {size}"))
        .note_if((set.is_none() && probed.history.is_complete).then_some("glViewport is never called"))
        .related(set, "viewport set here")
        .label("0 pixels")
        .help(format!("call glViewport(0, 0, {}, {})", size.width, size.height))
        .on(Grounds::State)
}
