use super::samplers::{incomplete, judge};
use crate::rules::prelude::*;
use crate::state::{Incomplete, Reading, Sampled};

rule! {
    /// A cube map lacks a face, or has one unlike the others, so all six read as black.
    ///
    /// All faces need one size and one internal format. A face whose file failed to load, or that is RGB among RGBA
    /// ones, spoils the whole texture.
    ///
    /// ## Fix
    /// Upload all six faces, with the same size and internal format.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint sky, white = 0xFFFFFFFF;
    ///  glGenTextures(1, &sky);
    ///  glBindTexture(GL_TEXTURE_CUBE_MAP, sky);
    /// -for (int i = 0; i < 5; i++)
    /// +for (int i = 0; i < 6; i++)
    ///      glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + i, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &white);
    ///  use(VERTEX, "#version 330 core\n uniform samplerCube sky; out vec4 colour;"
    ///              "void main() { colour = texture(sky, vec3(1)); }");
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > `sky` reads black: texture 1, a cube map, has no image for the face GL_TEXTURE_CUBE_MAP_NEGATIVE_Z
    "cube-map-incomplete": Warning,
    OnDraw(|draw| judge(draw, Reading::Perhaps, check)),
    OnDispatch(|draw| judge(draw, Reading::Perhaps, check)),
}

fn check(_: &Draw, sampled: &Sampled) -> Option<Diagnosis> {
    let Incomplete::Face { face, .. } = sampled.flaw()? else { return None };
    let (texture, base) = (sampled.texture, sampled.texture.level_range().0);
    let present = texture.faces().filter(|&face| texture.image(face, base).is_some_and(|it| !it.is_empty())).count();
    Some(
        incomplete(sampled)?
            .note_if((present < 6).then(|| format!("{present} of its 6 faces have an image")))
            .caused_by(
                texture.image_made_at(face, base),
                if present < 6 { "faces are uploaded here" } else { "uploaded here" },
            )
            .help("upload all six faces, with one size and one internal format"),
    )
}
