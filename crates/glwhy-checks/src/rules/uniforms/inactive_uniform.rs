use crate::rules::prelude::*;
use crate::state::root_name;

rule! {
    /// `glGetUniformLocation` returned -1, so values that are sent there go nowhere.
    ///
    /// The finding says why: the name is not declared, is not a plain uniform, or was dropped by the compiler because
    /// it has no effect on the shader's output. Code that serves many shaders does this on purpose.
    ///
    /// ## Fix
    /// Use the uniform in the shader, or stop setting it. A member of a block gets its value from a buffer.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint made = program(VERTEX, "#version 330\n uniform float fade; out vec4 colour;"
    /// -                              "void main() { colour = vec4(1); }");
    /// +                              "void main() { colour = vec4(fade); }");
    ///  glGetUniformLocation(made, "fade");
    /// ```
    /// > `fade` has no location in program 1: it is declared, but never used
    "inactive-uniform": Note,
    OnSuccess(&[Family::GetUniformLocation], check),
}

fn check(success: &Success) -> Option<Diagnosis> {
    if success.call.result as i32 != -1 {
        return None;
    }
    let (program, asked) = (success.program_of(&success.call)?, success.text_at(success.call.pointer(Arg::Name)?)?);
    let root = Some(root_name(&asked)).filter(|root| !root.starts_with("gl_"))?;
    let declared = program.facts().find_map(|facts| {
        let plain = facts.uniforms().find(|it| it.name() == root);
        Some(match () {
            () if facts.declares_type(root) => "it names a block or a struct's type",
            () if facts.inputs().any(|it| it.name() == root) => "it is an input of a shader, not a uniform",
            () if plain.is_none() && facts.declares_member(root) => "it is a member of a block or a struct",
            () if !plain?.is_used() => "it is declared, but never used",
            () if program.all_uniforms().any(|it| it.root_name() == root) => "only other parts of it are active",
            () => "it has no effect on the output, so the compiler dropped it",
        })
    });
    let reason = declared.or(program.is_understood().then_some("no shader declares it"))?;
    let diagnosis = Diagnosis::new(format!("`{asked}` has no location in {program}: {reason}"))
        .note("glUniform* ignores location -1");
    Some(program.quote(diagnosis, root, "declared here"))
}
