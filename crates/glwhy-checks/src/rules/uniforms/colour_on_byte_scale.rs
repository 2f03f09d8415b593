use crate::rules::prelude::*;
use crate::state::{Number, Uniform};
use glwhy_glsl::ShaderStage;

rule! {
    /// A colour uniform is given values from 0 to 255.
    ///
    /// A shader's colours run from 0 to 1, and the window cuts off what is above. So every channel that is not 0 comes
    /// out at full strength, and most colours turn white. It is a warning where the draw is in fact saturated, and is
    /// not with the values scaled.
    ///
    /// ## Fix
    /// Divide each channel by 255.0.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  GLint tint = glGetUniformLocation(use(VERTEX, TINTED), "tint");
    /// -glUniform4f(tint, 255, 128, 32, 255);
    /// +glUniform4f(tint, 1.0, 128 / 255.0, 32 / 255.0, 1.0);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the colour `tint` is (255, 128, 32, 255), on a scale of 0 to 255
    "colour-on-byte-scale": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let program = draw.program().filter(|_| draw.framebuffer().is_window())?;
    let uniform = program.all_uniforms().find(|it| has_byte_values(it) && is_shown(it))?;
    let message = format!(
        "the colour {uniform} is {}, on a scale of 0 to 255, but a shader's colours run from 0 to 1",
        uniform.value_text()?
    );
    let diagnosis = Diagnosis::new(message).note("the window clamps each channel to 1").help("divide by 255.0");
    // An alpha of 1 is already on the right scale.
    let scaled = (0..).zip(uniform.values()?).map(|(at, it)| if at == 3 && it <= 1.0 { it } else { it / 255.0 });
    let trial = Trial::of([Change::uniform(&uniform, 0, scaled)]).if_saturated().untried(Untried::Dropped);
    Some(uniform.blame(diagnosis).tried(trial).provisional())
}

fn has_byte_values(uniform: &Uniform) -> bool {
    let glsl_type = uniform.glsl_type;
    let is_colour_type = glsl_type.number == Number::Float && glsl_type.columns == 1 && glsl_type.rows >= 3;
    let Some(values) = is_colour_type.then(|| uniform.values()).flatten() else { return false };
    // Channels of only 0 and 255 are clamped to just what was meant.
    values.iter().all(|value| value.fract() == 0.0 && (0.0..=255.0).contains(value))
        && values[..3].iter().any(|value| (16.0..255.0).contains(value))
}

/// Whether it is part of what the fragment shader is sure to write. A bright light may be meant to saturate.
fn is_shown(uniform: &Uniform) -> bool {
    let shader = uniform.program.shader(ShaderStage::Fragment);
    shader.and_then(|it| it.facts()?.global(uniform.name())).is_some_and(|it| it.is_certainly_written_out())
}
