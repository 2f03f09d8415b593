use crate::rules::prelude::*;
use glwhy_glsl::ShaderStage;

rule! {
    /// Points are drawn on OpenGL ES by a vertex shader that never writes `gl_PointSize`.
    ///
    /// OpenGL ES has no `glPointSize`, and the size is undefined unless the shader sets it. Mesa and Firefox use 1, while
    /// Chrome and many phones draw nothing.
    ///
    /// ## Fix
    /// Assign to `gl_PointSize` in the vertex shader, even for a size of 1.
    ///
    /// ## Example
    /// ```diff es20
    ///  triangle();
    /// -use("attribute vec4 position; void main() { gl_Position = position; }",
    /// +use("attribute vec4 position; void main() { gl_Position = position; gl_PointSize = 1.0; }",
    ///      "void main() { gl_FragColor = vec4(1.0); }");
    ///  glDrawArrays(GL_POINTS, 0, 3);
    /// ```
    /// > never writes `gl_PointSize`, so on OpenGL ES these points have an undefined size
    "point-size-never-written": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    if !draw.profile().is_es() || draw.call.uint(Arg::Mode)? != GL_POINTS {
        return None;
    }
    let program = draw.stage_program(ShaderStage::Vertex)?;
    let shader = program.shader(ShaderStage::Vertex)?;
    let facts = shader.facts().filter(|facts| !facts.global("gl_PointSize").is_some_and(|it| it.is_written()))?;
    // A later stage makes primitives of its own, and transform feedback needs no size.
    if draw.stage_program(ShaderStage::Geometry).is_some() || draw.is_on(GL_RASTERIZER_DISCARD) || draw.is_capturing() {
        return None;
    }
    let message = format!(
        "the vertex shader of {program} never writes `gl_PointSize`, so on OpenGL ES these points have an undefined size"
    );
    Some(
        Diagnosis::new(message)
            .quote(shader, facts.main(), "does not assign gl_PointSize")
            .note("some drivers use a size of 1, and others draw nothing")
            .about(Subject::Object(ObjectKind::Program, program.name))
            .help("add `gl_PointSize = 1.0;`, or the size that you want in pixels")
            .tried(Trial::writes()),
    )
}
