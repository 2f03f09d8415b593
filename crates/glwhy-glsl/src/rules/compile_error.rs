use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader does not compile, and no more specific rule explains why.
    ///
    /// The message is the driver's own, placed on the line of GLSL that it is about. Errors that only follow from an
    /// earlier one are left out, and so are the failures of the link and of the calls that use the program.
    ///
    /// ## Fix
    /// Correct the first line shown and compile again. Check `GL_COMPILE_STATUS` after every `glCompileShader`.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    ///      "void main() {\n"
    /// -    "    break;\n"
    /// +    "    return;\n"
    ///      "}\n");
    /// ```
    ///
    /// > fragment shader 1 does not compile: break may only appear in a loop or a switch
    "shader-compile-error": Error
};

const MOST_NOTES: usize = 8;

pub(crate) fn explain(failure: &Failure) -> Explanation {
    let (entry, scan) = (failure.entry, failure.scan);
    if entry.message.is_empty() {
        return Explanation::new("the driver gives no reason");
    }
    // Mesa names the parser's symbols, such as NEW_IDENTIFIER, where the reader wants the word itself.
    let symbol =
        entry.headline().strip_prefix("syntax error, unexpected ").filter(|rest| rest.starts_with(char::is_uppercase));
    let message = match symbol.zip(failure.token()) {
        Some((rest, token)) => {
            format!("syntax error, unexpected `{}`{}", token.text, rest.find(',').map_or("", |at| &rest[at..]))
        }
        None => entry.headline().into(),
    };
    let quoted = entry.quoted();
    let first_use = |name: &&str| scan.uses(name).first().map(|token| failure.quote(token.span(), "used here"));
    let declaration = |name: &&str| {
        scan.variable(name).map(|variable| variable.name).or(scan.function(name).map(|function| function.name))
    };
    let elsewhere = |token: &Token| failure.place.is_none_or(|place| place.line != token.line);
    let macros =
        failure.line_tokens().filter(|_| failure.is_syntax_error()).filter_map(|at| scan.macro_named(scan.text_at(at)));
    Explanation::new(message)
        .lines(failure.here(""))
        .lines(quoted.iter().filter(|_| failure.place.is_none()).filter_map(first_use))
        .lines(
            quoted
                .iter()
                .filter_map(declaration)
                .filter(elsewhere)
                .map(|name| failure.quote(name.span(), "declared here")),
        )
        .lines(macros.take(2).map(|define| failure.quote(define.span.clone(), "the line uses this macro")))
        .notes(gap(failure))
        .notes(entry.message.lines().skip(1).take(MOST_NOTES).map(Into::into))
}

/// Two values with nothing between them. The text does not show what is missing, so this does not say.
fn gap(failure: &Failure) -> Option<String> {
    let (scan, at) = (failure.scan, failure.index().filter(|&at| at > 0 && failure.is_syntax_error())?);
    let (last, next) = (scan.tokens[at - 1], scan.tokens[at]);
    let is_value =
        |token: Token| token.kind == TokenKind::Number || scan.declaration_before(token.text, last.offset).is_some();
    (is_value(last) && is_value(next))
        .then(|| format!("nothing stands between `{}` and `{}`, such as a comma or an operator", last.text, next.text))
}
