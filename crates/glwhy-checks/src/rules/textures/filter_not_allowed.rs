use super::samplers::{incomplete, judge, with_parameter};
use crate::rules::prelude::*;
use crate::state::{Incomplete, Reading, Sampled};

rule! {
    /// A texture has a filter or wrap mode that its format or size does not allow, so it cannot be read.
    ///
    /// Integers and stencil values cannot be filtered, and the default filters are linear. OpenGL ES does not filter
    /// depth without a comparison, nor 32-bit floats without an extension. Plain ES 2.0 neither repeats nor mipmaps a
    /// texture whose sides are not powers of two.
    ///
    /// ## Fix
    /// Set both filters to `GL_NEAREST`. For a size that is no power of two in ES 2.0, set both wrap modes to
    /// `GL_CLAMP_TO_EDGE` and use a filter without mipmaps.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint id = 255;
    ///  texture_2d(1, 1);
    ///  glTexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, 1, 1, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, &id);
    ///  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    /// -glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    /// +glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    ///  use(VERTEX, "#version 330 core\n uniform usampler2D ids; out vec4 colour;"
    ///              "void main() { colour = vec4(texelFetch(ids, ivec2(0), 0)); }");
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > texture 1 holds unsigned integers (GL_R32UI), which its GL_TEXTURE_MAG_FILTER, GL_LINEAR, cannot filter
    "filter-not-allowed": Warning,
    OnDraw(|draw| judge(draw, Reading::Perhaps, check)),
    OnDispatch(|draw| judge(draw, Reading::Perhaps, check)),
}

fn check(draw: &Draw, sampled: &Sampled) -> Option<Diagnosis> {
    let (parameter, help) = match sampled.flaw()? {
        Incomplete::Filter { parameter, .. } => (parameter, "set both the MIN and the MAG filter to GL_NEAREST"),
        Incomplete::NotPowerOfTwo { parameter, .. } => {
            (parameter, "set both wrap modes to GL_CLAMP_TO_EDGE and the MIN filter to GL_LINEAR, or resize the image")
        }
        _ => return None,
    };
    let made = sampled.texture.image_made_at(sampled.texture.first_face(), 0);
    Some(with_parameter(incomplete(sampled)?.caused_by(made, "allocated here"), sampled, draw, parameter).help(help))
}
