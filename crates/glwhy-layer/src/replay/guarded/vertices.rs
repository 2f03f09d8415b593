//! Draws each vertex as a point in one row of pixels, which shows it even if its position is NaN.

use crate::replay::scratch::Scratch;
use crate::replay::undo::Undo;
use glwhy_checks::View;
use glwhy_checks::evidence::{Gate, Rect, Rgba};
use glwhy_gl::Func;
use glwhy_gl::consts::*;
use glwhy_glsl::sanitize::protocol::NO_SITE;

/// The row that `draw` leaves. If `adds`, the points on one pixel are added up.
pub fn row(undo: &Undo, view: &View, adds: bool, draw: &dyn Fn()) -> Option<Vec<Rgba>> {
    let (gl, mut undo, area) = (undo.gl, undo.nested(), Rect::sized(NO_SITE as i32, 1));
    let gates = [Gate::ClipPlanes, Gate::Scissor, Gate::AlphaTest].into_iter().flat_map(|gate| view.switches_of(gate));
    let others = [GL_RASTERIZER_DISCARD, GL_COLOR_LOGIC_OP, GL_DITHER, GL_POINT_SMOOTH, GL_PROGRAM_POINT_SIZE];
    gates.chain(others).for_each(|capability| undo.switch(capability, false));
    undo.switch(GL_BLEND, adds);
    undo.colour_mask(1, true);
    let viewport: [f32; 4] = view.floats(GL_VIEWPORT)?;
    // SAFETY: `Undo`'s promise. The indexed functions leave the other viewports and draw buffers as they are.
    unsafe {
        let set = move |[x, y, width, height]: [f32; 4]| match gl.has(Func::ViewportIndexedf) {
            true => gl.ViewportIndexedf(0, x, y, width, height),
            false => gl.Viewport(x as i32, y as i32, width as i32, height as i32),
        };
        set([0.0, 0.0, area.width as f32, 1.0]);
        undo.later(move || set(viewport));
        if let Some([size]) = (!gl.profile.is_es()).then(|| view.floats(GL_POINT_SIZE)).flatten() {
            gl.PointSize(1.0);
            undo.later(move || gl.PointSize(size));
        }
    }
    if adds {
        undo.add_up()?;
    }
    let scratch = Scratch::new(&undo, area, GL_RGBA8)?;
    scratch.paint([0; 4], draw)?.colours(area)
}
