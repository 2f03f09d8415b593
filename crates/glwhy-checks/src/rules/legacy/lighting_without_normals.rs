use super::pipeline::{enabled, is_plain, switched_lights};
use crate::rules::prelude::*;

rule! {
    /// A draw is lit, but the program never gives a normal.
    ///
    /// GL does not compute normals. Every vertex has the default one, (0, 0, 1), so all faces are shaded alike. That
    /// is right only for a flat shape that faces along z, so this is a note.
    ///
    /// ## Fix
    /// Call `glNormal3f` for each face or vertex, or use `glNormalPointer`.
    ///
    /// ## Example
    /// ```diff compat21
    ///  glEnable(GL_LIGHTING);
    ///  glEnable(GL_LIGHT0);
    /// +glNormal3f(0, 0.6f, 0.8f);
    ///  EACH_FRAME { glRectf(-0.5f, -0.5f, 0.5f, 0.5f); }
    /// ```
    /// > all faces of this draw are shaded alike: lighting is enabled, but no normal is ever given
    "lighting-without-normals": Note,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    use Family::*;
    let has_normals = draw.history.last_of(&[Normal, NormalPointer, InterleavedArrays, Map2f, Map2d]).is_some();
    let switch = enabled(draw, GL_LIGHTING).filter(|_| !has_normals && draw.history.frame > 1 && is_plain(draw))?;
    switched_lights(draw).next().map(|_| {
        Diagnosis::new("all faces of this draw are shaded alike: lighting is enabled, but no normal is ever given")
            .note("neither glNormal nor glNormalPointer has been called, so every normal is (0, 0, 1)")
            .related(switch, "lighting enabled here")
            .help("give each face or vertex a glNormal3f")
    })
}
