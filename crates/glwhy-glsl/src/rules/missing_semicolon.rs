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

/// How the names of the built-in functions start that are called for their effect.
const ACTIONS: [&str; 7] = ["Emit", "End", "barrier", "memoryBarrier", "groupMemoryBarrier", "imageStore", "atomic"];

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
    let statement = scan.statement_before(at);
    let ends_block = |at: usize| scan.blocks.iter().any(|block| closes(scan, block.name, at));
    let first = statement.first().map_or("", |token| token.text);
    let ends = match last.text {
        "}" => ends_block(at - 1) || is_in_list(scan, at - 1, scan.statement_before(at - 1)),
        ")" => !closes_header(statement) || first == "while" && is_after_do(scan, at - statement.len()),
        "]" | "++" | "--" | "true" | "false" | "break" | "continue" | "discard" => true,
        word if last.is_word() => {
            first == "precision" && statement.len() == 3
                || first == "layout" && matches!(word, "in" | "out")
                || !is_keyword(word) && !is_type(word) && (statement.len() > 1 || at > 1 && ends_block(at - 2))
        }
        _ => last.kind == TokenKind::Number,
    };
    let begins = next.text == "}" && last.text != "}" || is_statement(scan, at);
    let lacks_brace = || scan.unclosed("{") < 0 && scan.ends_heading(at);
    let lacks_bracket = scan.is_in_brackets(at) || scan.unclosed("(") < 0;
    ends && begins && !lacks_bracket && !lacks_brace() && !is_in_list(scan, at, statement)
}

/// Whether the tokens from `at` on make a statement, and not the rest of an expression that lacks an operator.
fn is_statement(scan: &Scan, at: usize) -> bool {
    let (word, second) = (scan.tokens[at], scan.text_at(at + 1));
    let is_name = |token: &Token| token.is_word() && !is_keyword(token.text) && !is_type(token.text);
    let is_declaration = scan.tokens.get(at + 1).is_some_and(is_name) || is_type(word.text) && second == "[";
    let rest = scan.tokens[at..].iter().take_while(|token| !matches!(token.text, ";" | "{" | "}"));
    let assigns = |token: &Token| {
        matches!(token.text, "++" | "--")
            || token.text.ends_with('=') && !matches!(token.text, "==" | "!=" | "<=" | ">=")
    };
    // A call that gives a value is as likely an operand.
    let gives_value = match scan.functions.iter().find(|function| function.name.text == word.text) {
        Some(function) => function.return_type.text != "void",
        None => !ACTIONS.iter().any(|start| word.text.starts_with(start)),
    };
    match word.text {
        _ if !word.is_word() => false,
        "true" | "false" => false,
        text if is_keyword(text) => true,
        text if is_type(text) => is_declaration && (second != "[" || word.first_on_line),
        _ => {
            let is_whole = is_declaration || rest.clone().any(assigns) || second == "(" && !gives_value;
            is_whole && (word.first_on_line || word.text.starts_with("gl_") && rest.clone().any(assigns))
        }
    }
}

/// Within an initializer list, a gap lacks something else.
fn is_in_list(scan: &Scan, at: usize, statement: &[Token]) -> bool {
    let start = at - statement.len();
    scan.text_at(start.wrapping_sub(1)) == "{" && scan.text_at(start.wrapping_sub(2)) == "="
}

/// Whether the last token closes the brackets of an `if`, a loop, a `switch` or a `layout`.
fn closes_header(statement: &[Token]) -> bool {
    let mut depth = 0;
    let open = statement.iter().rposition(|token| {
        depth += i32::from(token.text == ")") - i32::from(token.text == "(");
        depth == 0
    });
    let before = open.and_then(|open| statement[..open].last());
    before.is_some_and(|word| matches!(word.text, "if" | "for" | "while" | "switch" | "layout"))
}

fn is_after_do(scan: &Scan, start: usize) -> bool {
    let ends_here = |at: usize| scan.text_at(at) == "do" && crate::scan::closing(&scan.tokens, at + 1) + 1 == start;
    (0..start).any(ends_here)
}

fn closes(scan: &Scan, name: Token, brace: usize) -> bool {
    let open = scan.tokens.partition_point(|token| token.offset <= name.offset);
    open < brace && crate::scan::closing(&scan.tokens, open) == brace
}
