use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader uses `#include`, and nothing has put the file in its place.
    ///
    /// The driver reads no files. Engines that allow `#include` replace it before they call `glShaderSource`; the extension
    /// `GL_ARB_shading_language_include` finds only strings registered with `glNamedStringARB`.
    ///
    /// ## Fix
    /// Paste the file's text in when you load the shader, or pass it as another string of `glShaderSource`.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    /// -    "#include \"constants.glsl\"\n"
    /// +    "const float PI = 3.14159;\n"
    ///      "void main() {}\n");
    /// ```
    ///
    /// > fragment shader 1 does not compile: the driver cannot follow #include, since OpenGL reads no files
    "shader-include-unresolved": Error
};

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    let on_line = |line| failure.place.is_some_and(|place| place.line == line) || failure.entry.says(&["include"]);
    let include =
        failure.scan.directives.iter().find(|directive| directive.name == "include" && on_line(directive.hash.line))?;
    Some(
        Explanation::new("the driver cannot follow #include, since OpenGL reads no files")
            .line(failure.quote(include.span.clone(), "not supported by GLSL itself"))
            .help("replace the line with the file's text before calling glShaderSource")
            .explains_all(),
    )
}
