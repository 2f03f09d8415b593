use crate::rules::prelude::*;
use crate::state::{Attribute, DrawCall};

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
    ///  glEnableClientState(GL_VERTEX_ARRAY);
    /// +glEnable(GL_DEPTH_TEST);
    ///  EACH_FRAME {
    ///      glClear(GL_DEPTH_BUFFER_BIT);
    ///      glDrawArrays(GL_TRIANGLES, 0, 6);
    ///  }
    /// ```
    /// > triangles of this draw overlap at different depths, but GL_DEPTH_TEST is never enabled
    "depth-test-not-enabled": Warning,
    OnDraw(check),
}

/// The most vertices of a draw that are looked at.
const MAX_VERTICES: u64 = 96;

type Triangle = [[f32; 4]; 3];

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
    let position = draw.attributes().first().filter(|it| it.enabled && it.size >= 3 && it.divisor == 0)?;
    let mut all = triangles(draw, draw.decoded()?, position)?;
    let own = all.len();
    // The draw before this one used the same arrays, if nothing has been bound or pointed at since.
    let changes = [
        Family::BindVertexArray,
        Family::VertexAttribPointer,
        Family::VertexPointer,
        Family::BufferData,
        Family::BufferSubData,
        Family::Uniform,
    ];
    let is_alike = |past: &&Past| past.is_after(clear) && history.last_of(&changes).is_none_or(|it| past.is_after(it));
    if let Some(earlier) =
        history.last(Family::DrawArrays).filter(|past| past.func == Func::DrawArrays).filter(is_alike)
    {
        all.extend(triangles(draw, &draw.decode_draw(&earlier.call())?, position)?);
    }
    let overlaps =
        (0..own).any(|at| all[at + 1..].iter().any(|other| is_stacked(&all[at], other) || is_stacked(other, &all[at])));
    (overlaps && draw.framebuffer().depth_bits()? > 0).then(|| {
        Diagnosis::new("triangles of this draw overlap at different depths, but GL_DEPTH_TEST is never enabled")
            .note("without the depth test, what is drawn last covers the rest, however far away it is")
            .related(clear, "the depth buffer is cleared here, and then never used")
            .help("call glEnable(GL_DEPTH_TEST)")
            .about(Subject::Topic("switch", GL_DEPTH_TEST.into()))
            .provisional()
    })
}

fn triangles(draw: &Draw, call: &DrawCall, position: &Attribute) -> Option<Vec<Triangle>> {
    let corners = match call.mode {
        GL_TRIANGLES => 3,
        GL_QUADS => 4,
        _ => return None,
    };
    let vertices = draw.vertices(call, call.live_batches().next()?, MAX_VERTICES)?;
    let positions = draw.attribute_values(position, &vertices)?;
    Some(positions.chunks_exact(corners).map(|it| [it[0], it[1], it[2]]).collect())
}

/// Whether, seen along z, the middle of `upper` lies inside `lower` and wholly before or behind it.
fn is_stacked(upper: &Triangle, lower: &Triangle) -> bool {
    let [x, y, z] = [0, 1, 2].map(|axis| upper.iter().map(|corner| corner[axis]).sum::<f32>() / 3.0);
    let side = |at: usize| {
        let (from, to) = (lower[at], lower[(at + 1) % 3]);
        (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0])
    };
    let is_inside = (0..3).all(|at| side(at) > 0.0) || (0..3).all(|at| side(at) < 0.0);
    let is_apart = |sign: f32| lower.iter().all(|corner| sign * (corner[2] - z) > 1e-3);
    is_inside && (is_apart(1.0) || is_apart(-1.0))
}
