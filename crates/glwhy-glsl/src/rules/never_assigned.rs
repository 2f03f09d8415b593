use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader reads a variable that nothing ever assigns.
    ///
    /// GLSL does not set variables to zero. The value is often zero on one driver and noise on another. This is reported
    /// where the compiler warns of it, `main` is certain to read the variable, and no line of the shader writes it.
    ///
    /// ## Fix
    /// Give the variable a value where it is declared. If it was meant to come from outside, declare it `uniform` or `in`.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    ///      "out vec4 colour;\n"
    /// -    "vec4 tint;\n"
    /// +    "uniform vec4 tint;\n"
    ///      "void main() { colour = tint; }\n");
    /// ```
    ///
    /// > fragment shader 1: `tint` is read but never given a value
    "shader-variable-never-assigned": Warning
};

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    let scan = failure.scan;
    let name = failure.token().filter(|_| failure.entry.says(&["uninitialized", "before being initialized"]))?.text;
    let read = scan.certain_use(name).filter(|_| failure.entry.mentions(name) && !scan.may_be_assigned(name))?;
    let (declared, _) = scan.declaration_before(name, read.offset)?;
    let has_value = scan.variable(name).is_some_and(|global| global.initializer.is_some());
    (!has_value).then(|| {
        Explanation::new(format!("`{name}` is read but never given a value"))
            .line(failure.quote(read.span(), "its value is undefined"))
            .line(failure.quote(declared.span(), "declared here, uninitialized"))
            .help("initialise it, or declare it `uniform` or `in` if it comes from outside")
    })
}
