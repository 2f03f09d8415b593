use super::pipeline::{enabled, is_plain};
use crate::rules::prelude::*;

rule! {
    /// The program colours its shapes with `glColor`, which lighting ignores.
    ///
    /// While `GL_LIGHTING` is on, the colour comes from the material, which is light grey at first. glwhy warns where
    /// lighting is always on and no material is ever set, so that no `glColor` can have any effect.
    ///
    /// ## Fix
    /// Call `glEnable(GL_COLOR_MATERIAL)`, or set the colour with `glMaterialfv`.
    ///
    /// ## Example
    /// ```diff compat21
    ///  glEnable(GL_LIGHTING);
    ///  glEnable(GL_LIGHT0);
    /// +glEnable(GL_COLOR_MATERIAL);
    ///  EACH_FRAME {
    ///      glColor3f(1.0f, 0.5f, 0.0f);
    ///      glRectf(-0.5f, -0.5f, 0.5f, 0.5f);
    ///  }
    /// ```
    /// > glColor has no effect on this draw: GL_LIGHTING is enabled and GL_COLOR_MATERIAL is not
    "colour-ignored-by-lighting": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let history = draw.history;
    let colour = history.last_of(&[Family::Color, Family::ColorPointer])?;
    let sets_material = history.last_of(&[Family::Material, Family::PushAttrib]).is_some()
        || history.set(Setting::Capability(GL_COLOR_MATERIAL)).is_some();
    // Lighting that is switched in each frame may be off for the shapes that the colour is meant for.
    let is_always_on = |switch: &&Past| switch.frame + 1 < history.frame || history.last(Family::Disable).is_none();
    let switch = enabled(draw, GL_LIGHTING).filter(|it| !sets_material && is_always_on(it) && is_plain(draw))?;
    let [red, green, blue] = draw.floats(GL_CURRENT_COLOR)?;
    let is_coloured = red != green || green != blue || draw.is_enabled(GL_COLOR_ARRAY);
    is_coloured.then(|| {
        Diagnosis::new("glColor has no effect on this draw: GL_LIGHTING is enabled and GL_COLOR_MATERIAL is not")
            .note("lighting takes the colour from the material, which is never set and is still the default grey")
            .related(colour, "this colour is ignored")
            .related(switch, "lighting enabled here")
            .help("call glEnable(GL_COLOR_MATERIAL), or set the colour with glMaterialfv")
            .about(Subject::Topic("fixed-function lighting", 0))
            .tried(Trial::of([Change::Switch(GL_LIGHTING, false)]))
            .provisional()
    })
}
