use super::pipeline::{enabled, is_plain, switched_lights};
use crate::rules::prelude::*;

rule! {
    /// Lighting is enabled, but no light ever is.
    ///
    /// `GL_LIGHTING` and each light have separate switches. With every light off, only the faint default ambient
    /// light is left, and everything is drawn nearly black.
    ///
    /// ## Fix
    /// Call `glEnable(GL_LIGHT0)` too.
    ///
    /// ## Example
    /// ```diff compat21
    ///  glEnable(GL_LIGHTING);
    /// +glEnable(GL_LIGHT0);
    ///  glNormal3f(0, 0, 1);
    ///  EACH_FRAME { glRectf(-0.5f, -0.5f, 0.5f, 0.5f); }
    /// ```
    /// > this draw is nearly black: GL_LIGHTING is enabled, but no light is
    "lighting-without-light": Warning,
    OnDraw(check),
}

/// Each of red, green and blue in `GL_LIGHT_MODEL_AMBIENT` at first.
const DEFAULT_AMBIENT: f32 = 0.2;

fn check(draw: &Draw) -> Option<Diagnosis> {
    let switch = enabled(draw, GL_LIGHTING).filter(|_| switched_lights(draw).next().is_none() && is_plain(draw))?;
    let is_dim = draw.floats::<3>(GL_LIGHT_MODEL_AMBIENT)?.iter().all(|&it| it <= DEFAULT_AMBIENT);
    let glows = draw.ask(Func::GetMaterialfv, &[GL_FRONT, GL_EMISSION])?.floats::<3>() != [0.0; 3];
    // Dim layers may be added up, and a texture may take the lit colour's place.
    let is_added = draw.is_enabled(GL_BLEND) && draw.uint(GL_BLEND_DST) == Some(GL_ONE);
    let mode = || draw.ask(Func::GetTexEnviv, &[GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE]).map(|it| it.int() as u32);
    let is_replaced = draw.is_enabled(GL_TEXTURE_2D) && mode() != Some(GL_MODULATE);
    (is_dim && !glows && !is_added && !is_replaced).then(|| {
        Diagnosis::new("this draw is nearly black: GL_LIGHTING is enabled, but no light is")
            .note("glEnable is never called for GL_LIGHT0 or any other light, so only the faint ambient light is left")
            .related(switch, "lighting enabled here")
            .related(draw.history.last(Family::Light), "a light is set up here, which does not enable it")
            .help("call glEnable(GL_LIGHT0)")
            .about(Subject::Topic("fixed-function lighting", 0))
            .tried(Trial::of([Change::Switch(GL_LIGHTING, false)]))
            .provisional()
    })
}
