use super::prelude::*;
use crate::flow::Runs;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// An OpenGL ES program reads `gl_PointCoord`, so it is made for points, but never writes `gl_PointSize`.
    ///
    /// OpenGL ES has no `glPointSize`, and the size is undefined unless the vertex shader sets it. A draw of `GL_POINTS`
    /// with such a program gets the warning `point-size-never-written`.
    ///
    /// ## Fix
    /// Assign to `gl_PointSize` in the vertex shader.
    ///
    /// ## Example
    /// ```diff es20
    /// -program("void main() { gl_Position = vec4(0.0); }\n",
    /// +program("void main() { gl_Position = vec4(0.0); gl_PointSize = 8.0; }\n",
    ///      "void main() { gl_FragColor = vec4(gl_PointCoord, 0.0, 1.0); }\n");
    /// ```
    ///
    /// > the fragment shader reads `gl_PointCoord`, but the vertex shader never writes `gl_PointSize`
    "program-sprite-without-size": Note
};

pub(crate) fn check(link: &Link) -> Option<Explanation> {
    let only = |stage| Accepted::of_stage(link.shaders, stage)?.pop().filter(|_| link.shaders.len() == 2);
    let (vertex, fragment) =
        (only(ShaderStage::Vertex).filter(|it| it.shader.version.es)?, only(ShaderStage::Fragment)?);
    let mut reads = fragment.shader.uses(fragment.shader.global("gl_PointCoord")?).iter();
    let read = reads.find(|it| fragment.shader.runs(it.name) != Runs::Never)?;
    let (shader, main) = (vertex.shader, vertex.shader.main()?);
    (!shader.global("gl_PointSize").is_some_and(|it| shader.is_written(it))).then(|| {
        Explanation::new("the fragment shader reads `gl_PointCoord`, but the vertex shader never writes `gl_PointSize`")
            .line(vertex.quote_token(shader[main].name_token, "leaves the size of points undefined"))
            .line(fragment.quote_expr(read.name, "only points have this"))
            .help("assign a size in pixels to gl_PointSize")
    })
}
