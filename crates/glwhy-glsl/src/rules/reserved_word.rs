use super::prelude::*;
use crate::language::{introduced, is_keyword, is_reserved, is_type};

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A variable or function is named with a word that GLSL keeps for itself.
    ///
    /// Besides its keywords, GLSL reserves words such as `input`, `output`, `filter`, `half` and `active`. Newer versions
    /// add more, such as `sample`, `patch`, `buffer` and `shared`, so raising `#version` can break a shader.
    ///
    /// ## Fix
    /// Choose another name.
    ///
    /// ## Example
    /// ```diff core45
    ///  shader(GL_FRAGMENT_SHADER, "#version 450 core\n"
    /// -    "void main() { vec4 sample = vec4(1.0); }\n");
    /// +    "void main() { vec4 texel = vec4(1.0); }\n");
    /// ```
    ///
    /// > fragment shader 1 does not compile: `sample` is a reserved word in GLSL 4.50 and cannot be used as a name
    "shader-reserved-word": Error
};

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    let scan = failure.scan;
    if !failure.is_syntax_error() && !failure.entry.says(&["reserved"]) {
        return None;
    }
    let is_name = |&at: &usize| {
        let word = scan.text_at(at);
        let kept = (is_keyword(word) || is_reserved(word)) && introduced(word, failure.version()).is_none();
        let declared = is_type(scan.text_at(at.wrapping_sub(1)))
            && matches!(scan.text_at(at + 1), ";" | "=" | "," | "(" | ")" | "[");
        kept && declared && failure.index().is_none_or(|index| (at..=at + 1).contains(&index))
    };
    let token = scan.tokens[failure.line_tokens().find(is_name)?];
    Some(
        Explanation::new(format!(
            "`{}` is a reserved word in {} and cannot be used as a name",
            token.text,
            failure.version()
        ))
        .line(failure.quote(token.span(), "reserved keyword"))
        .help("rename it here and wherever it is used")
        .explains_all(),
    )
}
