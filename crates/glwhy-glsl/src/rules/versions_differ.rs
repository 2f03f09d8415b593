use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// The shaders of a program ask for versions that cannot be linked together.
    ///
    /// In OpenGL ES all the stages need the same version, and a shader without `#version` is GLSL ES 1.00. ES and desktop
    /// shaders never mix.
    ///
    /// ## Fix
    /// Give every shader of the program the same `#version` line.
    ///
    /// ## Example
    /// ```diff es31
    ///  program("#version 300 es\nvoid main() { gl_Position = vec4(0.0); }\n",
    /// +    "#version 300 es\n"
    ///      "void main() {}\n");
    /// ```
    ///
    /// > program 1 does not link: its shaders have different versions: the vertex shader is GLSL ES 3.00 and the fragment shader is GLSL ES 1.00
    "program-versions-differ": Error
};

pub(crate) fn check(program: &Program) -> Option<Explanation> {
    let (first, second) = program
        .pairs()
        .find(|(first, second)| program.version(first) != program.version(second))
        .filter(|_| program.says(&["version"]))?;
    let line = |unit: &Unit| match unit.scan.directive("version") {
        Some(version) => unit.quote(version.span.clone(), program.version(unit).to_string()),
        None => unit.quote(unit.source.trimmed_line_span(1), format!("no #version line, so {}", program.version(unit))),
    };
    let [one, other] = [first, second].map(|unit| format!("{} is {}", unit.role(), program.version(unit)));
    Some(
        Explanation::new(format!("its shaders have different versions: {one} and {other}"))
            .lines([line(first), line(second)])
            .help("start every shader of the program with the same #version line"),
    )
}
