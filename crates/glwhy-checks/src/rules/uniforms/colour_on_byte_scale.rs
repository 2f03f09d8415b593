use crate::rules::prelude::*;
use crate::state::{Number, Uniform, certain_statements};
use glwhy_glsl::ShaderStage;

rule! {
    /// A colour uniform is given values from 0 to 255.
    ///
    /// A shader's colours run from 0 to 1, and the window cuts off what is above. So every channel that is not 0 comes
    /// out at full strength, and most colours turn white.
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
    draw.find_in_programs(|program| {
        let uniform = program.all_uniforms().find(|it| has_byte_values(it) && is_shown_unscaled(it))?;
        let message = format!(
            "the colour {uniform} is {}, on a scale of 0 to 255, but a shader's colours run from 0 to 1",
            uniform.value_text()?
        );
        let diagnosis = Diagnosis::new(message).note("the window clamps each channel to 1").help("divide by 255.0");
        draw.framebuffer().is_window().then(|| uniform.blame(diagnosis).provisional())
    })
}

fn has_byte_values(uniform: &Uniform) -> bool {
    let glsl_type = uniform.glsl_type;
    let is_colour_type = glsl_type.number == Number::Float && glsl_type.columns == 1 && glsl_type.rows >= 3;
    let Some(values) = is_colour_type.then(|| uniform.values()).flatten() else { return false };
    // Channels of only 0 and 255 are clamped to just what was meant.
    values.iter().all(|value| value.fract() == 0.0 && (0.0..=255.0).contains(value))
        && values[..3].iter().any(|value| (16.0..255.0).contains(value))
}

/// Whether the fragment shader puts the value out with nothing that could bring it into range.
fn is_shown_unscaled(uniform: &Uniform) -> bool {
    let Some(shader) = uniform.program.shader(ShaderStage::Fragment) else { return false };
    let (scan, name) = (shader.source.scan(), uniform.name());
    let lower = name.to_lowercase();
    let is_named_so = ["colo", "tint", "albedo"].iter().any(|it| lower.contains(it)) && !lower.contains("light");
    let is_output = |text: &str| text == "gl_FragColor" || scan.outputs().any(|it| it.name.text == text);
    certain_statements(&scan).iter().any(|statement| {
        let [target, equals, value @ ..] = statement else { return false };
        let is_wrapping = |text| matches!(text, "vec4" | "(" | ")" | "," | "." | "rgb" | "a" | "1" | "1.0");
        let mut rest = value.iter().map(|it| it.text).filter(|&text| text != name && !is_wrapping(text)).peekable();
        let is_tinted_texture = is_named_so && value.iter().any(|it| it.text.starts_with("texture"));
        let is_unscaled = rest.peek().is_none()
            || (is_tinted_texture && rest.all(|text| text == "*" || text.starts_with(char::is_alphabetic)));
        is_output(target.text)
            && equals.text == "="
            && value.iter().any(|it| it.text == name)
            && is_unscaled
            && scan.uses(target.text).len() <= 1
    })
}
