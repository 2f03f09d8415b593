use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader assigns to an input, a uniform or a constant.
    ///
    /// A shader can only read its uniforms and its `in`, `attribute` and fragment-stage `varying` variables.
    ///
    /// ## Fix
    /// Copy the value to a local variable and change that. If the variable is meant for the next stage, declare it `out`.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    ///      "in vec3 normal;\n"
    /// -    "void main() { normal = normalize(normal); }\n");
    /// +    "void main() { vec3 unit = normalize(normal); }\n");
    /// ```
    ///
    /// > fragment shader 1 does not compile: `normal` is an input, which is read-only and cannot be assigned to
    "shader-read-only-assigned": Error
};

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    let scan = failure.scan;
    if !failure.entry.says(&["read-only", "l-value", "cannot be modified", "can't modify"]) {
        return None;
    }
    let variable = failure
        .line_tokens()
        .find_map(|at| scan.variable(scan.text_at(at)).filter(|variable| failure.entry.mentions(variable.name.text)))?;
    let kind = match () {
        () if variable.qualifiers.has("const") => "a constant",
        () if variable.qualifiers.has("uniform") => "a uniform",
        () if scan.inputs().any(|input| input.name == variable.name) => "an input",
        () => return None,
    };
    Some(
        Explanation::new(format!("`{}` is {kind}, which is read-only and cannot be assigned to", variable.name.text))
            .lines(failure.here("assigned here"))
            .line(failure.quote(variable.name.span(), format!("declared as {kind}")))
            .help("copy it to a local variable, and change the copy"),
    )
}
