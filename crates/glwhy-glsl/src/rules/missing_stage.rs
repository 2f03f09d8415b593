use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A program is linked without a shader that it needs.
    ///
    /// A program takes the shaders that are attached at the moment of `glLinkProgram`. OpenGL ES needs both a vertex and a
    /// fragment shader, and geometry and tessellation shaders need a vertex shader before them.
    ///
    /// ## Fix
    /// Call `glAttachShader` for each shader, then link.
    ///
    /// ## Example
    /// ```diff es20
    ///  GLuint linked = glCreateProgram();
    ///  GLuint fragment = shader(GL_FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(1.0); }\n");
    ///  glAttachShader(linked, shader(GL_VERTEX_SHADER, "void main() { gl_Position = vec4(0.0); }\n"));
    /// +glAttachShader(linked, fragment);
    ///  glLinkProgram(linked);
    /// ```
    ///
    /// > program 1 does not link: no fragment shader is attached to it
    "program-missing-stage": Error
};

pub(crate) fn check(program: &Program) -> Option<Explanation> {
    let absent = |stage: &ShaderStage| program.stage(*stage).next().is_none();
    let wanted = |stage: &ShaderStage| {
        let phrases = ["lacks a {}", "linked with {}", "{} shader is missing", "missing {} shader", "no {} shader"];
        phrases.iter().any(|phrase| program.says(&[&phrase.replace("{}", stage.name())]))
    };
    let stage = ShaderStage::ALL.into_iter().filter(absent).find(wanted);
    let message = match stage {
        _ if program.units.is_empty() => "no shaders are attached to it".into(),
        Some(stage) => format!("no {stage} shader is attached to it"),
        None => return None,
    };
    let waiting =
        program.link.unattached.iter().filter(|shader| program.units.is_empty() || shader.source.stage() == stage);
    Some(
        Explanation::new(message)
            .notes(
                waiting.take(3).map(|shader| {
                    format!("{} exists, but was not attached to any program before this link", shader.label)
                }),
            )
            .help("call glAttachShader for each shader before glLinkProgram"),
    )
}
