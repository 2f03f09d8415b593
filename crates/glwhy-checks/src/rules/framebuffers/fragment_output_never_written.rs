use super::outputs::{fragment_shader, is_rasterised, is_unmasked, live_draw_buffers};
use crate::rules::prelude::*;

rule! {
    /// A draw writes to a colour buffer, but its fragment shader never writes a colour.
    ///
    /// The pixels are undefined: black on one driver, and untouched or noise on another. Often a type in front of the
    /// assignment has declared a local variable with the output's name. A draw that may be meant only for depth, stencil
    /// or a query gets at most a note, unless the shader works out a colour and drops it.
    ///
    /// ## Fix
    /// Assign to the output. For a pass that needs no colour, turn it off with `glColorMask` or `glDrawBuffer(GL_NONE)`.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    /// -use(VERTEX, "#version 330\n out vec4 colour; void main() { vec4 colour = vec4(1.0); }");
    /// +use(VERTEX, "#version 330\n out vec4 colour; void main() { colour = vec4(1.0); }");
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > never writes its output `colour`: a local variable of the same name hides it
    ///
    /// ```diff es20
    ///  triangle();
    ///  use("attribute vec4 position; void main() { gl_Position = position; }",
    /// -    "void main() { lowp vec4 colour = vec4(1.0); }");
    /// +    "void main() { gl_FragColor = vec4(1.0); }");
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > never writes a colour, so the pixels of this draw are undefined
    "fragment-output-never-written": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let (program, shader) = fragment_shader(draw)?;
    let facts = shader.facts().filter(|it| !it.writes_colour())?;
    if !is_rasterised(draw) || !writes_one_colour_buffer(draw) {
        return None;
    }
    let hidden = facts.outputs().find_map(|it| Some((it, it.namesake()?)));
    let (output, dropped) = (hidden.map(|it| it.0).or(facts.outputs().next()), facts.unused_colour());
    let has_other_use = draw.writes_depth() || draw.writes_stencil() || draw.has_hidden_output();
    // A pass for depth may share its text with one for colour, but it seldom goes to the window.
    let shows_intent = hidden.is_some() || dropped.is_some() && (!has_other_use || draw.framebuffer().is_window());
    if output.is_none() && !shows_intent {
        return None;
    }
    let what = output.map_or("a colour".into(), |it| format!("its output `{}`", it.name()));
    let name =
        output.map_or(if facts.version().number < 140 { "gl_FragColor" } else { "an `out vec4`" }, |it| it.name());
    let lead = format!("the fragment shader of {program} never writes {what}");
    let diagnosis = match (hidden, dropped) {
        (Some((_, local)), _) => Diagnosis::new(format!("{lead}: a local variable of the same name hides it"))
            .quote(shader, local, format!("this declares a second `{name}`"))
            .help(format!("to assign to the output, leave out the type in front of the second `{name}`")),
        (None, dropped) => Diagnosis::new(format!("{lead}, so the pixels of this draw are undefined"))
            .quote(
                shader,
                dropped.as_ref().map(|it| it.1).or(facts.main()),
                match &dropped {
                    Some((local, _)) => format!("nothing reads `{local}`"),
                    None => "writes no colour".into(),
                },
            )
            .help(format!("assign the colour to {name}, or turn colour writes off for this draw")),
    };
    let diagnosis = diagnosis
        .quote(shader, output.and_then(|it| it.place()), "this output stays undefined")
        .about(Subject::Object(ObjectKind::Program, program.name));
    let severity = (has_other_use && !shows_intent).then_some(Severity::Note);
    Some(Diagnosis { severity, ..diagnosis }.certain())
}

/// With several, `draw-buffer-not-written` reports it.
fn writes_one_colour_buffer(draw: &Draw) -> bool {
    let framebuffer = draw.framebuffer();
    if framebuffer.is_window() {
        return !draw.lacks_draw_buffer() && is_unmasked(draw, 0);
    }
    matches!(live_draw_buffers(draw)[..], [(0, point)] if framebuffer.attached(point).is_some())
}
