use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A vertex shader does not write `gl_Position`, in a version that requires it.
    ///
    /// Up to GLSL 1.30 the linker insists on it. Later versions link, and draw nothing.
    ///
    /// ## Fix
    /// Assign the vertex's clip-space position to `gl_Position` in `main`.
    ///
    /// ## Example
    /// ```diff compat21
    ///  program("#version 120\n"
    /// -    "void main() { vec4 position = gl_Vertex; }\n",
    /// +    "void main() { gl_Position = gl_Vertex; }\n",
    ///      "#version 120\nvoid main() { gl_FragColor = vec4(1.0); }\n");
    /// ```
    ///
    /// > program 1 does not link: the vertex shader never writes `gl_Position`
    "shader-position-not-written": Error
};

pub(crate) fn check(program: &Program) -> Option<Explanation> {
    let written = program.stage(ShaderStage::Vertex).any(|unit| unit.scan.may_be_assigned("gl_Position"));
    if written || !program.mentions("gl_Position") {
        return None;
    }
    let (unit, main) = program.stage(ShaderStage::Vertex).find_map(|unit| Some((unit, unit.scan.function("main")?)))?;
    Some(
        Explanation::new("the vertex shader never writes `gl_Position`")
            .line(unit.quote(main.name.span(), "does not assign gl_Position"))
            .help("assign the vertex's position to gl_Position"),
    )
}
