use super::pipeline::{is_plain, last_coordinates};
use crate::rules::prelude::*;

rule! {
    /// A fixed-function draw has a texture and coordinates for it, but texturing was never enabled.
    ///
    /// Without a shader, binding a texture is not enough. The shape is drawn in the current colour, which is white
    /// at first.
    ///
    /// ## Fix
    /// Call `glEnable(GL_TEXTURE_2D)` before the draw.
    ///
    /// ## Example
    /// ```diff compat21
    ///  texture_2d(4, 4);
    /// +glEnable(GL_TEXTURE_2D);
    ///  EACH_FRAME {
    ///      glBegin(GL_TRIANGLES);
    ///      for (int i = 0; i < 3; i++) glTexCoord2f(i % 2, i / 2), glVertex2f(i % 2, i / 2);
    ///      glEnd();
    ///  }
    /// ```
    /// > texture 1 is bound and has coordinates, but is not drawn: GL_TEXTURE_2D is never enabled
    "texturing-not-enabled": Warning,
    OnDraw(check),
}

const TARGETS: [u32; 5] = [GL_TEXTURE_2D, GL_TEXTURE_RECTANGLE, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D, GL_TEXTURE_1D];

fn check(draw: &Draw) -> Option<Diagnosis> {
    let history = draw.history;
    let coordinates = last_coordinates(draw)?;
    let switch = |target| history.set(Setting::Capability(target));
    // A program that switches texturing on and off, or also draws with shaders, may mean this draw to be plain.
    if history.last(Family::UseProgram).is_some() || !is_plain(draw) {
        return None;
    }
    let (texture, bound) = TARGETS.into_iter().find_map(|target| {
        let bound = history.set(Setting::Texture(0, target)).filter(|_| switch(target).is_none())?;
        let texture = draw.texture_on(0, target).filter(|texture| texture.name != 0)?;
        texture.history()?.filled.as_ref().map(|_| (texture, bound))
    })?;
    let is_on = |target| draw.driver.test(Scope::Unit(0), Func::IsEnabled, &[target]) == Some(1);
    let is_textured = |target| is_on(target) && draw.texture_on(0, target).is_some_and(|it| it.name != 0);
    if TARGETS.into_iter().any(|target| switch(target).is_some() && (!is_on(target) || is_textured(target))) {
        return None;
    }
    let target = name(texture.target);
    Some(
        Diagnosis::new(format!("{texture} is bound and has coordinates, but is not drawn: {target} is never enabled"))
            .note("no shader program is in use, and fixed-function texturing is off until glEnable turns it on")
            .related(bound, "bound here")
            .related(coordinates, "texture coordinates given here")
            .help(format!("call glEnable({target}) before this draw"))
            .about(Subject::Topic("fixed-function texturing", 0))
            .tried(if draw.active_unit() == 0 { Trial::enabling(texture.target) } else { Trial::shows() })
            .provisional(),
    )
}
