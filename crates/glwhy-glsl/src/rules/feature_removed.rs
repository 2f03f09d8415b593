use super::prelude::*;
use crate::language::replacement_for;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader uses a word of old GLSL that its version no longer has.
    ///
    /// `attribute`, `varying`, `texture2D`, `gl_FragColor` and the fixed pipeline's matrices are gone from the core profile
    /// and from GLSL ES 3.00. Code from an old tutorial fails once it is given a new `#version`.
    ///
    /// ## Fix
    /// | Old | New |
    /// |---|---|
    /// | `attribute` | `in` |
    /// | `varying` | `out` in the vertex shader, `in` in the fragment shader |
    /// | `texture2D`, `textureCube` | `texture` |
    /// | `gl_FragColor` | an `out vec4` variable |
    /// | `gl_Vertex`, `gl_ModelViewMatrix` | your own inputs and uniforms |
    ///
    /// ## Example
    /// ```diff es31
    ///  shader(GL_FRAGMENT_SHADER, "#version 300 es\n"
    /// -    "void main() { gl_FragColor = vec4(1.0); }\n");
    /// +    "out mediump vec4 colour;\n"
    /// +    "void main() { colour = vec4(1.0); }\n");
    /// ```
    ///
    /// > fragment shader 1 does not compile: `gl_FragColor` was removed from the language, and is not in GLSL ES 3.00
    "shader-feature-removed": Error
};

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    let (scan, version) = (failure.scan, failure.version());
    let mut old: Vec<(Token, &str)> = Vec::new();
    let mut blamed = false;
    for token in &scan.tokens {
        let Some(new) = replacement_for(token.text, version, failure.stage()) else { continue };
        if scan.macro_named(token.text).is_none() && scan.function(token.text).is_none() {
            // Mesa takes `attribute` and `varying` in desktop versions, so a syntax error beside them is not theirs.
            blamed |=
                failure.blames(&[*token]) && (failure.entry.mentions(token.text) || failure.token() == Some(*token));
            old.extend(old.iter().all(|(seen, _)| seen.text != token.text).then_some((*token, new)));
        }
    }
    if !blamed || !failure.is_syntax_error() && !failure.calls_unavailable() {
        return None;
    }
    let (verb, absent) = if old.len() == 1 { ("was", "is") } else { ("were", "are") };
    let names = listed(old.iter().map(|(token, _)| token.text));
    let profile = if version.es { "" } else { " core" };
    let advice: Vec<_> = old.iter().map(|(token, new)| format!("replace `{}` with {new}", token.text)).collect();
    Some(
        Explanation::new(format!("{names} {verb} removed from the language, and {absent} not in {version}{profile}"))
            .lines(old.iter().map(|(token, new)| failure.quote(token.span(), format!("now written as {new}"))))
            .lines(failure.version_line(format!("compiled as {version}")))
            .help(advice.join("; ")),
    )
}
