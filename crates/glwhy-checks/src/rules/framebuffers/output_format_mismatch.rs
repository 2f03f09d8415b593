use super::outputs::{fragment_shader, is_rasterised, live_draw_buffers, outputs, quote};
use crate::rules::prelude::*;
use crate::state::Encoding;

rule! {
    /// A fragment shader's output is of another kind of number than its attachment, so what is written is undefined.
    ///
    /// A format that ends in `UI` needs a `uint` output, one that ends in `I` an `int`, and all others a `float`.
    ///
    /// ## Fix
    /// Change the output's type, or the attachment's internal format.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint ids = texture_2d(64, 64);
    ///  glTexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, 64, 64, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    ///  render_target(64, 64);
    ///  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, ids, 0);
    /// -use(VERTEX, "#version 330 core\n out vec4 id; void main() { id = vec4(7); }");
    /// +use(VERTEX, "#version 330 core\n out uint id; void main() { id = 7u; }");
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > the output `id` is a vec4, but texture 1 at GL_COLOR_ATTACHMENT0 holds unsigned integers (GL_R32UI)
    "output-format-mismatch": Error,
    OnDraw(check),
}

fn encoding_of(glsl_type: &str) -> Option<Encoding> {
    match glsl_type.trim_end_matches(['2', '3', '4']) {
        "float" | "vec" => Some(Encoding::Float),
        "int" | "ivec" => Some(Encoding::Int),
        "uint" | "uvec" => Some(Encoding::Uint),
        _ => None,
    }
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let framebuffer = draw.framebuffer();
    let live = live_draw_buffers(draw).into_iter();
    let formats: Vec<_> =
        live.filter_map(|(index, point)| Some((index, point, framebuffer.format_at(point)?))).collect();
    // Locations are dear to ask for, so an integer must be in sight on one side or the other.
    let facts = fragment_shader(draw).filter(|_| !formats.is_empty())?.1.facts()?;
    let has_integer_output = facts.outputs().any(|it| encoding_of(&it.type_name()) != Some(Encoding::Float));
    if !(has_integer_output || formats.iter().any(|it| it.2.is_integer())) || !is_rasterised(draw) {
        return None;
    }
    outputs(draw)?.iter().filter(|output| output.is_written).find_map(|output| {
        let &(_, point, format) = formats.iter().find(|it| it.0 == output.location)?;
        let held = if format.is_integer() { format.encoding } else { Encoding::Float };
        let attached =
            framebuffer.attached(point).filter(|_| encoding_of(&output.glsl_type).is_some_and(|it| it != held))?;
        let (name, kind, contents) = (&output.name, &output.glsl_type, format.contents());
        let message =
            format!("the output `{name}` is {}, but {attached} holds {contents} ({format})", with_article(kind));
        Some(
            quote(Diagnosis::new(message), draw, output)
                .note("what is written is undefined")
                .related(attached.allocated_at, format!("made as {format} here"))
                .help("give the output the kind of number that the attachment holds: uint, int or float"),
        )
    })
}
