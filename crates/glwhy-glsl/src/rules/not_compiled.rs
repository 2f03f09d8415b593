use super::prelude::*;
use crate::Compilation;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A program is linked with a shader that was never compiled.
    ///
    /// `glShaderSource` only stores the text. Without `glCompileShader` the shader's status is false and its log is empty,
    /// which looks like a failure with no reason. Often one shader is compiled twice and the other not at all.
    ///
    /// ## Fix
    /// Call `glCompileShader` on each shader before `glLinkProgram`.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *text = "#version 330 core\nvoid main() {}\n";
    ///  GLuint made = glCreateShader(GL_VERTEX_SHADER), linked = glCreateProgram();
    ///  glShaderSource(made, 1, &text, NULL);
    /// +glCompileShader(made);
    ///  glAttachShader(linked, made);
    ///  glLinkProgram(linked);
    /// ```
    ///
    /// > program 2 does not link: vertex shader 1 was never compiled
    "shader-never-compiled": Error
};

pub(crate) fn check(program: &Program) -> Option<Explanation> {
    let never: Vec<_> = program.units.iter().filter(|unit| unit.compilation == Compilation::Never).collect();
    let labels: Vec<_> = never.iter().map(|unit| unit.label).collect();
    let (verb, them) = if never.len() == 1 { ("was", "it") } else { ("were", "them") };
    let sourceless = never.iter().filter(|unit| unit.source.strings().is_empty());
    (!never.is_empty()).then(|| {
        Explanation::new(format!("{} {verb} never compiled", labels.join(" and ")))
            .note(format!("glCompileShader was not called on {them} before this link"))
            .notes(sourceless.map(|unit| format!("{} was never given a source with glShaderSource", unit.label)))
            .help("call glCompileShader on each shader after glShaderSource and before glLinkProgram")
    })
}
