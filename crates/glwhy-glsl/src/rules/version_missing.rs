use super::prelude::*;
use super::version_too_old::{too_new, with_lines};

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader has no `#version` line, and uses something that the default version lacks.
    ///
    /// Without the line, a shader is compiled as GLSL 1.10, or as GLSL ES 1.00. Those have no `in` and `out` variables, no
    /// `layout` and no `texture`. Some drivers let this pass, so the shader may have worked elsewhere.
    ///
    /// ## Fix
    /// Start the source with a line such as `#version 330 core` or `#version 300 es`.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_VERTEX_SHADER,
    /// +    "#version 330 core\n"
    ///      "layout(location = 0) in vec4 position;\n"
    ///      "void main() { gl_Position = position; }\n");
    /// ```
    ///
    /// > vertex shader 1 does not compile: it has no #version line, so it is compiled as GLSL 1.10, which lacks `layout`
    "shader-version-missing": Error
};

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    if failure.scan.directive("version").is_some() {
        return None;
    }
    let version = failure.version();
    let help = format!("start the source with `{}`", if version.es { "#version 300 es" } else { "#version 330 core" });
    if failure.entry.says(&["#version required", "#version directive missing"]) {
        return Some(
            Explanation::new("it has no #version line, which this context requires").help(help).explains_all(),
        );
    }
    let (blamed, all) = too_new(failure)?;
    if crate::language::extension_for(blamed.0.text, version).is_some() && version.es {
        return None;
    }
    let message = format!("it has no #version line, so it is compiled as {version}, which lacks `{}`", blamed.0.text);
    let needed = all.iter().map(|&(_, first)| first).max_by_key(|first| first.number)?;
    let help = if needed.at_least(400, 310) { format!("start the source with `{}`", needed.directive()) } else { help };
    Some(with_lines(Explanation::new(message), failure, &all).help(help).explains_all())
}
