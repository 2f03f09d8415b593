use super::prelude::*;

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
    let mut open: Vec<Token> = Vec::new();
    let reached = |token: &Token| at_end || failure.place.is_some_and(|place| place.line >= token.line);
    for (at, &token) in tokens.iter().enumerate() {
        let innermost = open.last().copied();
        let in_for = || failure.scan.callee_around(at).is_some_and(|callee| callee.text == "for");
        match (token.text, innermost.map(|open| closer(open.text))) {
            ("{" | "}" | ";", Some(")" | "]")) if token.text != ";" || !in_for() => {
                return innermost.filter(reached).map(|open| unclosed(failure, open));
            }
            ("(" | "[" | "{", _) => open.push(token),
            (text, Some(wanted)) if text == wanted => drop(open.pop()),
            (")" | "]" | "}", _) => {
                let explanation = Explanation::new(format!("syntax error: a `{}` closes nothing", token.text));
                let explanation = explanation
                    .line(failure.quote(token.span(), "unmatched"))
                    .lines(failure.here("the compiler stopped here").filter(|_| failure.token() != Some(token)));
                return (reached(&token) || token.text == "}" && at + 1 == tokens.len())
                    .then(|| explanation.help("remove it, or add the bracket that it should close"));
            }
            _ => {}
        }
    }
    let last = *tokens.last()?;
    let explanation = unclosed(failure, *open.last()?);
    if !at_end {
        // Only the start of the next function shows that this one was left open.
        let at_function = failure.token().is_none_or(|token| matches!(token.text, "(" | "{"));
        return at_function.then(|| explanation.lines(failure.here("the compiler stopped here")));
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
