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
    let declared = program.scans_with(root).find_map(|scan| {
        let is_plain = scan.uniforms().any(|it| it.name.text == root);
        Some(match () {
            () if scan.block(root).is_some() => "it names a block or a struct's type",
            () if scan.inputs().any(|it| it.name.text == root) => "it is an input of a shader, not a uniform",
            () if !is_plain && scan.blocks.iter().any(|it| it.members.iter().any(|it| it.name.text == root)) => {
                "it is a member of a block or a struct"
            }
            () if !is_plain => return None,
            () if !scan.is_used(root) => "it is declared, but never used",
            () if program.all_uniforms().any(|it| it.root_name() == root) => "only other parts of it are active",
            () => "it has no effect on the output, so the compiler dropped it",
        })
    });
    let reason = declared.or((!program.shaders().is_empty()).then_some("no shader declares it"))?;
    let diagnosis = Diagnosis::new(format!("`{asked}` has no location in {program}: {reason}"))
        .note("glUniform* ignores location -1");
    Some(program.quote(diagnosis, root, "declared here"))
}
