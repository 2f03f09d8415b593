use super::prelude::*;
use crate::language::{is_keyword, is_type};

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A statement of a shader lacks its semicolon.
    ///
    /// The compiler notices only at the next word, so its message points at the following line, where nothing is wrong.
    /// A struct and an interface block need a semicolon after their closing brace.
    ///
    /// ## Fix
    /// Add the semicolon at the place shown.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    /// -    "out vec4 colour\n"
    /// +    "out vec4 colour;\n"
    ///      "void main() { colour = vec4(1.0); }\n");
    /// ```
    ///
    /// > fragment shader 1 does not compile: syntax error: a semicolon is missing after `colour`
    "shader-missing-semicolon": Error
};

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    let scan = failure.scan;
    let near = failure.index().map_or(failure.line_tokens(), |at| at..at + 1);
    // A struct's missing semicolon makes the next type its variable, so the parser stops a word later.
    let after_brace = near.start.checked_sub(1).filter(|&at| scan.text_at(at.wrapping_sub(1)) == "}");
    let at = after_brace
        .into_iter()
        .chain(near)
        .filter(|_| failure.is_syntax_error())
        .find(|&at| at > 0 && starts_statement(scan, at))?;
    let (last, next) = (scan.tokens[at - 1], scan.tokens[at]);
    let end = failure.source.text().floor_char_boundary(last.end() - 1);
    Some(
        Explanation::new(format!("syntax error: a semicolon is missing after `{}`", last.text))
            .line(failure.quote(end..last.end(), "expected `;` after this"))
            .lines((next.line != last.line).then(|| failure.quote(next.span(), "the compiler noticed only here")))
            .help("add `;` at the end of the statement"),
    )
}

/// Whether a statement seems to end before the token at `at`, with nothing to mark that.
fn starts_statement(scan: &Scan, at: usize) -> bool {
    let (last, next) = (scan.tokens[at - 1], scan.tokens[at]);
    let statement = scan.tokens[..at].rsplit(|token| matches!(token.text, ";" | "{" | "}")).next().unwrap_or_default();
    let count = |text: &str| statement.iter().filter(|token| token.text == text).count();
    let first = statement.first().map_or("", |token| token.text);
    let ends = match last.text {
        "}" => scan.blocks.iter().any(|block| block.name.offset < last.offset && closes(scan, block.name, at - 1)),
        ")" => !matches!(first, "if" | "for" | "while" | "layout") || count("=") > 0 && first == "if",
        "]" | "++" | "--" | "true" | "false" | "break" | "continue" | "discard" => true,
        word if last.is_word() => {
            first == "precision" && statement.len() == 3
                || first == "layout" && matches!(word, "in" | "out")
                || !is_keyword(word) && !is_type(word) && statement.len() > 1
        }
        _ => last.kind == TokenKind::Number,
    };
    let begins = next.text == "}" && last.text != "}"
        || next.is_word() && (next.line > last.line || is_type(next.text) || is_keyword(next.text));
    ends && begins && count("(") == count(")") && count("[") == count("]")
}

fn closes(scan: &Scan, name: Token, brace: usize) -> bool {
    let open = scan.tokens.partition_point(|token| token.offset <= name.offset);
    open < brace && crate::scan::closing(&scan.tokens, open) == brace
}
