use super::samplers::draws_as_it_stands;
use crate::evidence::{Comparison, colour_text};
use crate::rules::prelude::*;
use crate::state::root_name;

rule! {
    /// A shader takes a colour from a texture that holds only alpha, and so draws black.
    ///
    /// A shader reads a `GL_ALPHA` texture as (0, 0, 0, alpha). Fixed function uses only its alpha, so a font that worked
    /// there turns black once a shader multiplies the tint by all four channels. It is reported where the draw is all
    /// black, and would have a colour if the texture were white.
    ///
    /// ## Fix
    /// Use only the texture's `.a`, or store it as `GL_LUMINANCE_ALPHA` or `GL_RGBA` with white for its colour.
    ///
    /// ## Example
    /// ```diff es20
    ///  texture_2d(1, 1);
    ///  glTexImage2D(GL_TEXTURE_2D, 0, GL_ALPHA, 1, 1, 0, GL_ALPHA, GL_UNSIGNED_BYTE, (GLubyte[]){255});
    /// -use_colour("uniform sampler2D font;", "vec4(1, 0.5, 0, 1) * texture(font, uv)");
    /// +use_colour("uniform sampler2D font;", "vec4(1, 0.5, 0, texture(font, uv).a)");
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > this draw is black: texture 1 is GL_ALPHA, so the red, green and blue that `font` reads are 0
    "alpha-texture-as-colour": Warning,
    OnDraw(check),
}

const WHITE: [u8; 4] = [255; 4];

fn check(draw: &Draw) -> Option<Diagnosis> {
    let program = draw.program().filter(|_| draws_as_it_stands(draw) && !draw.profile().is_core())?;
    draw.textures().iter().find_map(|sampled| {
        let format = sampled.image()?.format().filter(|it| it.base == GL_ALPHA && sampled.flaw().is_none())?;
        let (reader, texture) = (sampled.reader(), sampled.texture);
        let message = format!("{texture} is {format}, so the red, green and blue that {reader} reads are 0");
        // A shadow is drawn with the texture's own black, which white would only turn white or grey.
        let loses_tint = |Comparison { as_is, changed, .. }: &Comparison| {
            let [red, green, blue, _] = changed.high;
            if as_is.is_black() && (red != green || green != blue) { as_is.pixels } else { 0 }
        };
        let trial = Trial::of([Change::texture(sampled, WHITE)]).unblended().at_stake(loses_tint);
        let diagnosis = Diagnosis::new(format!("this draw is black: {message}"))
            .caused_by(texture.image_made_at(texture.first_face(), 0), format!("made as {format} here"))
            .help("use only the `.a` of what the shader reads from it")
            .tried(trial.saying(format!("with a {} texture", colour_text(WHITE))).untried(Untried::Dropped));
        Some(program.quote(diagnosis, root_name(&sampled.uniform.as_ref()?.name), "declared here"))
    })
}
