use super::pipeline::{enabled, is_plain, last_coordinates};
use crate::rules::prelude::*;

rule! {
    /// A fixed-function draw is textured, but the program never gives texture coordinates.
    ///
    /// Every vertex then has the coordinates (0, 0), and the whole shape takes the colour of one corner of the texture.
    ///
    /// ## Fix
    /// Call `glTexCoord2f` before each `glVertex`, or use `glTexCoordPointer`. If the shape should have no texture,
    /// call `glDisable(GL_TEXTURE_2D)`.
    ///
    /// ## Example
    /// ```diff compat21
    ///  texture_2d(4, 4);
    ///  glEnable(GL_TEXTURE_2D);
    ///  EACH_FRAME {
    ///      glBegin(GL_TRIANGLES);
    /// -    for (int i = 0; i < 3; i++) glVertex2f(i % 2, i / 2);
    /// +    for (int i = 0; i < 3; i++) glTexCoord2f(i % 2, i / 2), glVertex2f(i % 2, i / 2);
    ///      glEnd();
    ///  }
    /// ```
    /// > texture 1 is drawn as one flat colour: no texture coordinates are ever given
    "no-texture-coordinates": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let history = draw.history;
    let is_switched = |capability| history.set(Setting::Capability(capability)).is_some();
    // The coordinates of the first primitive come after its glBegin.
    let is_first = draw.call.family() == Family::Begin && history.last(Family::End).is_none();
    let has_other_source = is_switched(GL_TEXTURE_GEN_S) || is_switched(GL_POINT_SPRITE);
    if !is_switched(GL_TEXTURE_2D) || last_coordinates(draw).is_some() || is_first || has_other_source {
        return None;
    }
    let switch = enabled(draw, GL_TEXTURE_2D).filter(|_| is_plain(draw))?;
    let texture = draw.texture_on(draw.active_unit(), GL_TEXTURE_2D).filter(|texture| texture.name != 0)?;
    let image = texture.image(GL_TEXTURE_2D, 0).filter(|image| image.width > 1 || image.height > 1)?;
    Some(
        Diagnosis::new(format!("{texture} is drawn as one flat colour: no texture coordinates are ever given"))
            .note(format!("it has {} x {} texels, and every vertex samples it at (0, 0)", image.width, image.height))
            .note("neither glTexCoord nor glTexCoordPointer has been called")
            .related(switch, "texturing enabled here")
            .help("give each vertex a glTexCoord2f, or disable GL_TEXTURE_2D for this draw")
            .about(Subject::Topic("fixed-function texturing", 0))
            .tried(Trial::of([Change::Switch(GL_TEXTURE_2D, false)]))
            .provisional()
            // Those of an immediate draw come after the glBegin at which it is judged.
            .until(|view| last_coordinates(view).is_some()),
    )
}
