use super::outputs::{fragment_shader, is_rasterised};
use crate::rules::prelude::*;
use crate::state::root_name;
use glwhy_glsl::facts::Power;

rule! {
    /// The shader converts between sRGB and linear light, and GL does the same again.
    ///
    /// GL decodes a texture with an sRGB format when it is sampled, and encodes what is written to an sRGB framebuffer
    /// while `GL_FRAMEBUFFER_SRGB` is on. Encoding twice washes the picture out; decoding twice makes it too dark.
    /// Only a `pow` that plainly runs, with the exponent 2.2 or its inverse, is reported.
    ///
    /// ## Fix
    /// Convert in one place: remove the `pow`, or use a format that is not sRGB.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint colour, scene = render_target(64, 64);
    ///  glCreateRenderbuffers(1, &colour);
    ///  glNamedRenderbufferStorage(colour, GL_SRGB8_ALPHA8, 64, 64);
    ///  glNamedFramebufferRenderbuffer(scene, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colour);
    /// -glEnable(GL_FRAMEBUFFER_SRGB);
    ///  use(VERTEX, "#version 330 core\n in vec2 uv; out vec4 colour;"
    ///              "void main() { colour = vec4(pow(uv.xyx, vec3(1.0 / 2.2)), 1); }");
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > the colour is gamma-encoded twice: by the shader's `pow`, and again by GL, as framebuffer 1 is sRGB
    ///
    /// ```diff core33
    ///  GLuint grey = 0xFF808080;
    ///  texture_2d(1, 1);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &grey);
    /// +glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &grey);
    ///  use(VERTEX, "#version 330 core\n uniform sampler2D albedo; in vec2 uv; out vec4 colour;"
    ///              "void main() { colour = pow(texture(albedo, uv), vec4(2.2)); }");
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > `albedo` is gamma-decoded twice: by GL, as texture 1 is GL_SRGB8_ALPHA8, and again by the shader's `pow`
    "srgb-converted-twice": Warning,
    OnDraw(check),
}

/// Whether GL encodes what the draw writes to its first colour buffer.
pub(super) fn is_encoded(draw: &Draw) -> Option<bool> {
    let switch = draw.history.set(Setting::Capability(GL_FRAMEBUFFER_SRGB));
    let is_on = if switch.is_some() { draw.is_enabled(GL_FRAMEBUFFER_SRGB) } else { draw.profile().is_es() };
    Some(is_on && draw.framebuffer().is_srgb(GL_COLOR_ATTACHMENT0)?)
}

fn encodes(power: &Power) -> bool {
    (0.41..0.46).contains(&power.exponent)
}

fn decodes(power: &Power) -> bool {
    (2.19..2.41).contains(&power.exponent)
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let shader = draw.stage(glwhy_glsl::ShaderStage::Fragment)?;
    let facts = shader.facts().filter(|facts| facts.uses("pow"))?;
    let is_encoded = is_encoded(draw) == Some(true);
    let decoded = draw.textures().iter().filter(|it| it.parameter_set_at(GL_TEXTURE_SRGB_DECODE_EXT).is_none());
    let decoded: Vec<_> =
        decoded.filter_map(|it| Some((it, it.image()?.format().filter(|format| format.is_srgb())?))).collect();
    if (!is_encoded && decoded.is_empty()) || !is_rasterised(draw) || fragment_shader(draw).is_none() {
        return None;
    }
    let powers = facts.powers();
    // A shader that goes there and back again knows what it does.
    let last = powers.iter().rfind(|it| encodes(it) || decodes(it))?;
    if is_encoded && encodes(last) {
        let message = format!(
            "the colour is gamma-encoded twice: by the shader's `pow`, and again by GL, as {} is sRGB",
            draw.framebuffer()
        );
        let diagnosis = Diagnosis::new(message)
            .quote(shader, last.place, "encoded here")
            .related(draw.history.set(Setting::Capability(GL_FRAMEBUFFER_SRGB)), "GL_FRAMEBUFFER_SRGB is enabled here");
        return Some(diagnosis.help("remove the `pow`, or disable GL_FRAMEBUFFER_SRGB for this draw"));
    }
    decoded.into_iter().find_map(|(sampled, format)| {
        let sampler = root_name(&sampled.uniform.as_ref()?.name);
        let power = powers.iter().find(|it| decodes(it) && it.samplers.contains(&sampler))?;
        let (reader, texture) = (sampled.reader(), sampled.texture);
        let message = format!(
            "{reader} is gamma-decoded twice: by GL, as {texture} is {format}, and again by the shader's `pow`"
        );
        let diagnosis = Diagnosis::new(message)
            .quote(shader, power.place, "decoded here")
            .related(texture.image_made_at(texture.first_face(), 0), format!("made as {format} here"));
        Some(diagnosis.help("remove the `pow`, or store the texture as GL_RGBA8"))
    })
}
