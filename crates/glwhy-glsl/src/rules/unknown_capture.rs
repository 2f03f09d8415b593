use super::prelude::*;
use crate::language::closest;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// `glTransformFeedbackVaryings` names something that is not an output.
    ///
    /// Only the outputs of the last stage before the fragment shader can be captured. The names are checked at the link.
    ///
    /// ## Fix
    /// Pass the names of `out` variables, exactly as the shader spells them.
    ///
    /// ## Example
    /// ```diff core33
    /// -const char *captured = "nextPosition";
    /// +const char *captured = "next_position";
    ///  GLuint linked = glCreateProgram();
    ///  glAttachShader(linked, shader(GL_VERTEX_SHADER, "#version 330 core\n"
    ///      "out vec3 next_position;\n"
    ///      "void main() { next_position = vec3(1.0); }\n"));
    ///  glTransformFeedbackVaryings(linked, 1, &captured, GL_INTERLEAVED_ATTRIBS);
    ///  glLinkProgram(linked);
    /// ```
    ///
    /// > program 1 does not link: glTransformFeedbackVaryings names `nextPosition`, which is not an output of the vertex shader
    "program-capture-unknown": Error
};

pub(crate) fn check(program: &Program) -> Option<Explanation> {
    let last = program.units.iter().rfind(|unit| unit.source.stage() < Some(ShaderStage::Fragment))?;
    let outputs: Vec<_> = last.scan.outputs().map(|output| output.name).collect();
    let unknown = |name: &&String| {
        program.mentions(name) && !name.starts_with("gl_") && outputs.iter().all(|output| output.text != *name)
    };
    let name = program.link.captured.iter().find(unknown)?;
    let meant = closest(name, outputs.iter().map(|output| output.text));
    let shown = outputs.iter().filter(|output| meant.is_none_or(|meant| meant == output.text));
    Some(
        Explanation::new(format!(
            "glTransformFeedbackVaryings names `{name}`, which is not an output of {}",
            last.role()
        ))
        .lines(shown.map(|output| last.quote(output.span(), format!("`{}` is declared as an output", output.text))))
        .help(
            meant.map_or("name a variable that the shader declares `out`".into(), |meant| format!("write `{meant}`")),
        ),
    )
}
