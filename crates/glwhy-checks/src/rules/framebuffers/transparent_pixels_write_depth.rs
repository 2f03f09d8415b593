use crate::evidence::Comparison;
use crate::rules::prelude::*;

rule! {
    /// Blended quads lie at one depth under a strict depth test, so the clear margin of one cuts into the next.
    ///
    /// A fragment writes depth even where its alpha is 0. The next letter or sprite at the same depth then fails
    /// `GL_LESS` there, though nothing seems to cover it. It is reported where a flat draw loses some of its visible pixels
    /// to equal depths.
    ///
    /// ## Fix
    /// Turn off the depth test or depth writes for text and sprites, or discard the fragments that have no alpha.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint made = use("#version 330\n uniform float x; in vec2 position; out vec2 uv;"
    ///                    "void main() { uv = position; gl_Position = vec4(position.x + x, position.y, 0, 1); }",
    ///                    "#version 330\n uniform sampler2D glyph; in vec2 uv; out vec4 colour;"
    ///                    "void main() { colour = vec4(texture(glyph, uv).rgb, abs(uv.x) < 0.1); }");
    ///  triangle();
    ///  texture_2d(4, 4);
    ///  glEnable(GL_BLEND);
    ///  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    /// -glEnable(GL_DEPTH_TEST);
    ///  EACH_FRAME for (int letter = 0; letter < 2; letter++) {
    ///      glUniform1f(glGetUniformLocation(made, "x"), 0.4f * letter);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    ///  }
    /// ```
    /// > the depth test cuts parts out of this draw
    "transparent-pixels-write-depth": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let is_blended = draw.is_enabled(GL_BLEND) && draw.uint(GL_BLEND_DST_RGB) == Some(GL_ONE_MINUS_SRC_ALPHA);
    if !is_blended || draw.depth_test() != Some(GL_LESS) || !draw.writes_depth() || draw.textures().is_empty() {
        return None;
    }
    // Where clear fragments are thrown away, or shapes lie in depth, ties are how a second pass spares the first.
    let discards =
        draw.is_on(GL_ALPHA_TEST) || draw.program().is_some_and(|it| it.may(|facts| facts.last_discard().is_some()));
    if discards || !draw.is_flat() {
        return None;
    }
    let is_cut = |it: &Comparison| if it.altered > 0 && it.as_is.low[3] == 0 { it.differing } else { 0 };
    let trial = Trial::of([Change::DepthFunction(GL_LEQUAL)]).over_target().at_stake(is_cut);
    Some(
        Diagnosis::new(
            "the depth test cuts parts out of this draw: it overlaps what has the same depth, and fails GL_LESS",
        )
        .note("it is blended and writes depth, which fragments do even where their alpha is 0")
        .related(draw.switched(GL_DEPTH_TEST), "depth test enabled here")
        .help("call glDisable(GL_DEPTH_TEST) or glDepthMask(GL_FALSE) before text and sprites")
        .tried(trial.saying("with GL_LEQUAL").untried(Untried::Dropped)),
    )
}
