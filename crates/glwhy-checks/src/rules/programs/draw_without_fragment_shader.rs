use crate::rules::prelude::*;
use glwhy_glsl::ShaderStage;

rule! {
    /// A draw writes colour to the window with a program that has no fragment shader.
    ///
    /// Desktop GL links such a program, since depth passes and transform feedback need no fragment shader. In the
    /// core profile, the colours that it draws are undefined.
    ///
    /// ## Fix
    /// Attach a fragment shader before the link. For a pass that wants no colour, turn it off with `glColorMask`.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  GLuint made = glCreateProgram();
    ///  glAttachShader(made, shader(GL_VERTEX_SHADER, VERTEX));
    /// +glAttachShader(made, shader(GL_FRAGMENT_SHADER, FRAGMENT));
    ///  glLinkProgram(made);
    ///  glUseProgram(made);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > program 1 has no fragment shader, so the colours of this draw are undefined
    "draw-without-fragment-shader": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let program = draw.program().filter(|_| draw.profile().is_core())?;
    program.shader(ShaderStage::Vertex).filter(|_| program.shader(ShaderStage::Fragment).is_none())?;
    let writes_colour = draw.framebuffer().is_window()
        && !draw.is_enabled(GL_RASTERIZER_DISCARD)
        && draw.ints::<3>(GL_COLOR_WRITEMASK)? != [0; 3]
        && draw.uint(GL_DRAW_BUFFER)? != GL_NONE;
    let has_other_output = program.parameter(GL_TRANSFORM_FEEDBACK_VARYINGS)? != 0
        || !program.variables(Interface::StorageBlock).is_empty();
    (writes_colour && !has_other_output && program.is_linked()?).then(|| {
        Diagnosis::new(format!("{program} has no fragment shader, so the colours of this draw are undefined"))
            .related(program.last_link(), format!("linked here with only {}", program.stages_text()))
            .about(Subject::Object(ObjectKind::Program, program.name))
            .help("attach a fragment shader before glLinkProgram")
            .certain()
    })
}
