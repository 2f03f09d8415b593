use super::prelude::*;
use crate::language::{is_type, shape};

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader uses an integer where a float is needed, in a version that converts nothing.
    ///
    /// GLSL ES and GLSL 1.10 never turn an `int` into a `float` by themselves, so `x * 2` and `float y = 1;` are errors.
    /// Later desktop versions accept both, which is why the shader may work elsewhere.
    ///
    /// ## Fix
    /// Write `2.0` for `2`, and `float(n)` for an integer variable.
    ///
    /// ## Example
    /// ```diff es20
    ///  shader(GL_VERTEX_SHADER, "attribute vec4 position;\n"
    /// -    "void main() { gl_Position = position * 2; }\n");
    /// +    "void main() { gl_Position = position * 2.0; }\n");
    /// ```
    ///
    /// > vertex shader 1 does not compile: an `int` is used where a `float` is needed, and GLSL ES 1.00 has no implicit conversion
    "shader-int-for-float": Error
};

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    let (scan, entry, version) = (failure.scan, failure.entry, failure.version());
    if version.at_least(120, u32::MAX) {
        return None;
    }
    let scalars: Vec<_> = entry.words().filter_map(shape).map(|(scalar, _)| scalar).collect();
    let names_both = scalars.contains(&"int")
        && scalars.contains(&"float")
        && !entry.says(&["variable of type int", "variable of type ivec"]);
    let is_float = |token: &Token| match token.kind {
        TokenKind::Number => token.text.contains('.'),
        _ => scan
            .declaration_before(token.text, token.offset)
            .and_then(|(_, ty)| shape(ty.text))
            .is_some_and(|(scalar, _)| scalar == "float"),
    };
    let beside_float =
        entry.says(&["operands", "no matching"]) && scan.tokens[failure.line_tokens()].iter().take(100).any(is_float);
    let vague = (beside_float || entry.says(&["could not implicitly convert"])) && !entry.says(&["error"]);
    if !names_both && !vague {
        return None;
    }
    let is_integer = |at: usize| {
        let token = scan.tokens[at];
        let declared_int = || {
            scan.declaration_before(token.text, token.offset)
                .is_some_and(|(name, ty)| name != token && ty.text == "int")
        };
        token.kind == TokenKind::Number && token.text.bytes().all(|byte| byte.is_ascii_digit())
            || token.is_word() && declared_int()
    };
    // Constructors and subscripts take integers.
    let alone =
        |at: usize| matches!(scan.text_at(at - 1), "(" | "," | "-") && matches!(scan.text_at(at + 1), ")" | ",");
    let allowed = |at: usize| {
        scan.text_at(at - 1) == "[" || alone(at) && scan.callee_around(at).is_some_and(|callee| is_type(callee.text))
    };
    let from = failure.index().filter(|_| entry.column.is_some()).unwrap_or(0).max(1);
    let statement = failure
        .line_tokens()
        .filter(|&at| at >= from)
        .take_while(|&at| entry.column.is_none() || scan.text_at(at) != ";");
    let token = scan.tokens[statement.into_iter().find(|&at| is_integer(at) && !allowed(at))?];
    let float = if token.is_word() { format!("float({})", token.text) } else { format!("{}.0", token.text) };
    Some(
        Explanation::new(format!(
            "an `int` is used where a `float` is needed, and {version} has no implicit conversion"
        ))
        .line(failure.quote(token.span(), format!("an integer; as a float it is `{float}`")))
        .help(format!("write `{float}`")),
    )
}
