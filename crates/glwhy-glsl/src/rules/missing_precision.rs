use super::prelude::*;
use crate::language::is_type;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A GLSL ES shader uses a type that has no default precision.
    ///
    /// In OpenGL ES, `float` has no default precision in a fragment shader, and most sampler and image types have none in
    /// any stage. Desktop GLSL asks for none, so this is the first error of nearly every ported shader.
    ///
    /// ## Fix
    /// Put `precision mediump float;` before the first declaration, or qualify each declaration.
    ///
    /// ## Example
    /// ```diff es20
    ///  shader(GL_FRAGMENT_SHADER,
    /// +    "precision mediump float;\n"
    ///      "uniform vec4 tint;\n"
    ///      "void main() { gl_FragColor = tint; }\n");
    /// ```
    ///
    /// > fragment shader 1 does not compile: no default precision is set for `float`, and GLSL ES requires one
    "shader-missing-precision": Error
};

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    let phrases =
        ["no precision", "no default precision", "include a precision", "requires precision", "of default precision"];
    if !failure.entry.says(&phrases) {
        return None;
    }
    let on_line = failure.line_tokens().map(|at| failure.scan.text_at(at));
    let opaque = |word: &&str| is_type(word) && (word.contains("sampler") || word.contains("image"));
    let named: Vec<_> = failure.entry.words().filter(|word| is_type(word)).collect();
    let ty =
        if named.is_empty() { on_line.clone().find(opaque) } else { named.into_iter().find(opaque) }.unwrap_or("float");
    let statement = format!("precision mediump {ty};");
    let late = failure.scan.tokens.windows(3).find(|words| words[0].text == "precision" && words[2].text == ty);
    let explanation = Explanation::new(format!("no default precision is set for `{ty}`, and GLSL ES requires one"))
        .lines(failure.here("has no precision qualifier"));
    Some(match late {
        Some(words) => explanation
            .line(failure.quote(words[0].offset..words[2].end(), "this applies only to what comes after it"))
            .help("move the precision statement above the first declaration"),
        None => explanation.help(format!("add `{statement}` before the first declaration")),
    })
}
