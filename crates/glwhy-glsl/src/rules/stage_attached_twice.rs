use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// Two shaders of one stage in a program each define `main`.
    ///
    /// Usually the second was meant for another stage, and the argument of `glCreateShader` was copied without being
    /// changed. A program that reloads its shaders gets here when it attaches the new one without detaching the old.
    ///
    /// ## Fix
    /// Create each shader with the type of its own stage, and detach a shader that is replaced.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *text = "#version 330 core\nvoid main() {}\n";
    ///  GLuint linked = glCreateProgram();
    ///  glAttachShader(linked, shader(GL_VERTEX_SHADER, text));
    /// -glAttachShader(linked, shader(GL_VERTEX_SHADER, text));
    /// +glAttachShader(linked, shader(GL_FRAGMENT_SHADER, text));
    ///  glLinkProgram(linked);
    /// ```
    ///
    /// > program 1 does not link: it has two vertex shaders, and both define `main`
    "program-two-mains": Error
};

pub(crate) fn check(program: &Program) -> Option<Explanation> {
    let (first, second, mains) = program
        .pairs()
        .filter(|(first, second)| first.source.stage() == second.source.stage())
        .find_map(|(first, second)| {
            Some((first, second, (first.scan.function("main")?.name, second.scan.function("main")?.name)))
        })?;
    let stage = first.source.stage()?;
    let missing = [ShaderStage::Vertex, ShaderStage::Fragment]
        .into_iter()
        .find(|&other| stage != ShaderStage::Compute && program.stage(other).next().is_none());
    let explanation = Explanation::new(format!("it has two {stage} shaders, and both define `main`"))
        .line(second.quote(mains.1.span(), "defined a second time"))
        .line(first.quote(mains.0.span(), "first defined here"));
    Some(match missing {
        Some(missing) => explanation
            .note(format!("both were created as {}, and no {missing} shader is attached", stage.gl_name()))
            .help(format!("create the {missing} shader with glCreateShader({})", missing.gl_name())),
        None => explanation
            .note(format!("{} is still attached beside {}", first.label, second.label))
            .help("call glDetachShader on the shader that is replaced"),
    })
}
