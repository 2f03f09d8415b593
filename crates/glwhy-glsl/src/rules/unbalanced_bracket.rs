use super::prelude::*;
use std::cmp::Ordering;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A bracket, brace or comment of a shader is never closed, or one too many is.
    ///
    /// The compiler reports the place where it gave up, which may be the end of the file. A source that stops in mid-line was
    /// probably cut off by a buffer that is too small.
    ///
    /// ## Fix
    /// Close the bracket shown, or remove the stray one.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    ///      "out vec4 colour;\n"
    /// -    "void main() { colour = vec4(vec3(1.0, 1.0); }\n");
    /// +    "void main() { colour = vec4(vec3(1.0), 1.0); }\n");
    /// ```
    ///
    /// > fragment shader 1 does not compile: syntax error: a `(` is never closed, so a `)` is missing
    "shader-unbalanced-bracket": Error
};

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    let tokens = &failure.scan.tokens;
    if let Some(comment) = tokens.last().filter(|last| last.kind == TokenKind::OpenComment) {
        let explanation = Explanation::new("a /* comment is never closed")
            .line(failure.quote(comment.span(), "unterminated comment"));
        return Some(explanation.help("end it with */").explains_all());
    }
    let at_end = failure.entry.says(&["unexpected end of file", "eof", "$end"]);
    if !failure.is_syntax_error() && !at_end {
        return None;
    }
    if failure.scan.hides_brackets() {
        return None;
    }
    let reached = |token: &Token| at_end || failure.place.is_some_and(|place| place.line >= token.line);
    let surplus = |open| failure.scan.unclosed(open);
    let mut open: Vec<usize> = Vec::new();
    for (at, &token) in tokens.iter().enumerate() {
        let innermost = open.last().map(|&at| tokens[at]);
        let is_in_for = open.last().is_some_and(|&at| failure.scan.text_at(at.wrapping_sub(1)) == "for");
        let round_or_square = innermost.filter(|open| open.text != "{");
        match (token.text, round_or_square) {
            (";", Some(_)) if is_in_for => {}
            // Where the brackets add up, it is this token that is out of place.
            ("{" | "}" | ";", Some(open)) => {
                return (reached(&open) && surplus(open.text) > 0).then(|| unclosed(failure, open));
            }
            ("(" | "[" | "{", _) => open.push(at),
            (text, _) if innermost.is_some_and(|open| closer(open.text) == text) => drop(open.pop()),
            ("}", _) => return stray_brace(failure, token, reached),
            (")" | "]", _) => {
                let is_spare = surplus(if token.text == ")" { "(" } else { "[" }) < 0;
                return match round_or_square.filter(|open| surplus(open.text) > 0) {
                    Some(open) if is_spare => Some(mismatched(failure, open, token)),
                    Some(open) => Some(unclosed(failure, open)),
                    None => is_spare.then(|| stray(failure, token)),
                }
                .filter(|_| reached(failure.scan.statement_before(at).first().unwrap_or(&token)));
            }
            _ => {}
        }
    }
    let (last, innermost) = (*tokens.last()?, tokens[*open.last()?]);
    let outdented = misaligned(failure, Ordering::Less).filter(|_| innermost.text == "{").map(|(open, _)| open);
    let explanation = unclosed(failure, outdented.unwrap_or(innermost));
    if !at_end {
        // The brace is to blame if the compiler stopped at what belongs outside it, such as the next function.
        let is_outside = failure.token().is_none_or(|token| {
            matches!(token.text, "(" | "{" | "else") || indent(failure, token.line) <= indent(failure, innermost.line)
        });
        let is_shown = outdented.map_or(is_outside && reached(&innermost), |open| reached(&open));
        return is_shown.then(|| explanation.lines(failure.here("the compiler stopped here")));
    }
    let size = failure.source.text().len();
    let mid_line = last.end() == size && !matches!(last.text, ";" | "}");
    let cut = mid_line.then(|| {
        format!(
            "the source stops in mid-statement after {}, as if it was cut short by a buffer that is too small",
            counted(size, "byte", "bytes")
        )
    });
    Some(explanation.line(failure.quote(last.span(), "the text ends here")).notes(cut))
}

/// The braces run out at `spare`, but the one that lacks its partner may come earlier.
fn stray_brace(failure: &Failure, spare: Token, reached: impl Fn(&Token) -> bool) -> Option<Explanation> {
    let scan = failure.scan;
    if scan.unclosed("{") >= 0 {
        return None;
    }
    let near = failure.index().map_or(failure.line_tokens(), |at| at.saturating_sub(1)..at + 1);
    if let Some(at) = near.into_iter().find(|&at| scan.text_at(at) != "{" && scan.ends_heading(at)) {
        let heading = scan.tokens[at - 1];
        let explanation = Explanation::new(format!("syntax error: a `{{` is missing after `{}`", heading.text));
        return Some(explanation.line(failure.quote(heading.span(), "expected `{` after this")).help("add the `{`"));
    }
    let indented = misaligned(failure, Ordering::Greater).map(|(_, close)| close).filter(|it| it.offset < spare.offset);
    let token = indented.unwrap_or(spare);
    (reached(&token) || scan.tokens.last() == Some(&spare)).then(|| stray(failure, token))
}

/// The first pair of braces whose closing one is indented less, or more, than the statement that opens them.
fn misaligned<'a>(failure: &Failure<'a>, wanted: Ordering) -> Option<(Token<'a>, Token<'a>)> {
    let leads = |token: Token| failure.source.line_text(token.line).trim_start().starts_with('}');
    // A condition may run over several lines, so a brace after one counts from its start.
    let (mut braces, mut brackets, mut start) = (Vec::new(), Vec::new(), None);
    for &token in &failure.scan.tokens {
        match token.text {
            "{" => braces.push((token, start.filter(|_| !token.first_on_line).unwrap_or(token.line))),
            "}" => match braces.pop()? {
                (open, line) if leads(token) && indent(failure, token.line).cmp(&indent(failure, line)) == wanted => {
                    return Some((open, token));
                }
                _ => {}
            },
            "(" => brackets.push(token.line),
            _ => {}
        }
        start = if token.text == ")" { brackets.pop() } else { None };
    }
    None
}

fn indent(failure: &Failure, line: u32) -> usize {
    failure.source.line_text(line).bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

fn stray(failure: &Failure, token: Token) -> Explanation {
    Explanation::new(format!("syntax error: a `{}` closes nothing", token.text))
        .line(failure.quote(token.span(), "unmatched"))
        .lines(failure.here("the compiler stopped here").filter(|_| failure.token() != Some(token)))
        .help("remove it, or add the bracket that it should close")
}

fn mismatched(failure: &Failure, open: Token, close: Token) -> Explanation {
    Explanation::new(format!("syntax error: a `{}` is closed with `{}`", open.text, close.text))
        .line(failure.quote(close.span(), format!("expected `{}`", closer(open.text))))
        .line(failure.quote(open.span(), "opened here"))
        .help("use the same kind of bracket at both ends")
}

fn closer(open: &str) -> &'static str {
    match open {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

fn unclosed(failure: &Failure, open: Token) -> Explanation {
    let close = closer(open.text);
    let kind = if close == "}" { "brace" } else { "bracket" };
    Explanation::new(format!("syntax error: a `{}` is never closed, so a `{close}` is missing", open.text))
        .line(failure.quote(open.span(), format!("unclosed {kind}")))
        .help(format!("add the `{close}`"))
}
