use crate::rules::prelude::*;
use crate::rules::textures::samplers::previous_draw;

rule! {
    /// Triangles overlap at different depths, and the depth test is never enabled.
    ///
    /// Without it, whatever is drawn last covers the rest, so a solid shape looks inside out. glwhy warns where the
    /// program clears a depth buffer in each frame, which shows that it means to use one, and neither culls nor blends.
    ///
    /// ## Fix
    /// Call `glEnable(GL_DEPTH_TEST)` once the context is current.
    ///
    /// ## Example
    /// ```diff compat21
    ///  float corners[] = {-1, -1, -0.5f, 1, -1, -0.5f, 0, 1, -0.5f, -1, -1, 0.5f, 1, -1, 0.5f, 0, 0, 0.5f};
    ///  glVertexPointer(3, GL_FLOAT, 0, corners);
    ///  glColorPointer(3, GL_FLOAT, 0, corners);
    ///  glEnableClientState(GL_VERTEX_ARRAY);
    ///  glEnableClientState(GL_COLOR_ARRAY);
    /// +glEnable(GL_DEPTH_TEST);
    ///  EACH_FRAME {
    ///      glClear(GL_DEPTH_BUFFER_BIT);
    ///      glDrawArrays(GL_TRIANGLES, 0, 6);
    ///  }
    /// ```
    /// > triangles of this draw cover nearer ones, since GL_DEPTH_TEST is never enabled
    "depth-test-not-enabled": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let history = draw.history;
    let is_switched =
        [GL_DEPTH_TEST, GL_CULL_FACE, GL_BLEND].iter().any(|&it| history.set(Setting::Capability(it)).is_some());
    if is_switched || !history.is_complete || history.last(Family::NewList).is_some() {
        return None;
    }
    let clear = draw
        .framebuffer()
        .history()?
        .part(Part::Cleared(GL_DEPTH_BUFFER_BIT))
        .filter(|it| it.frame == history.frame)?;
    // Flat layers may be drawn in any order of depth on purpose, but not the parts of one mesh.
    let changes = [Family::VertexAttribPointer, Family::VertexPointer, Family::BindVertexArray, Family::Uniform];
    let is_same_mesh = previous_draw(draw).is_some_and(|previous| {
        draw.decoded().is_some() && history.last_of(&changes).is_none_or(|change| previous.is_after(change))
    });
    let has_depths = draw.attributes().iter().any(|it| it.enabled && it.size >= 3 && draw.is_position(it));
    let is_flat = draw.is_flat();
    ((has_depths || !is_flat) && draw.framebuffer().depth_bits()? > 0).then(|| {
        Diagnosis::new("triangles of this draw cover nearer ones, since GL_DEPTH_TEST is never enabled")
            .note("without the depth test, what is drawn last covers the rest, however far away it is")
            .related(clear, "the depth buffer is cleared here, and then never used")
            .help("call glEnable(GL_DEPTH_TEST)")
            .about(Subject::Topic("switch", GL_DEPTH_TEST.into()))
            .tried(Trial::of_depth_test(is_same_mesh || !is_flat).untried(Untried::Dropped))
            .provisional()
    })
}
