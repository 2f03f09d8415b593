use super::prelude::*;
use crate::language::{built_ins, closest, foreign, is_keyword, is_type};

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader uses a name that differs by a slip from one that exists.
    ///
    /// GLSL is case-sensitive. A misspelt variable is reported as undeclared, but a misspelt type or keyword gives only a
    /// syntax error, often at the word after it. The names of HLSL and C functions are recognised too.
    ///
    /// ## Fix
    /// Use the name suggested.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    ///      "out vec4 colour;\n"
    /// -    "void main() { color = vec4(1.0); }\n");
    /// +    "void main() { colour = vec4(1.0); }\n");
    /// ```
    ///
    /// > fragment shader 1 does not compile: `color` is not declared; did you mean `colour`?
    "shader-misspelt-name": Error
};

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    let scan = failure.scan;
    let (token, is_type_or_keyword) =
        failure.unknown_name().map(|token| (token, false)).or_else(|| Some((unknown_word(failure)?, true)))?;
    let name = token.text;
    let declared = declared_names(scan);
    if declared.iter().any(|other| other.text == name) || built_ins().any(|known| known == name) {
        return None;
    }
    if let Some((language, ours)) = foreign(name) {
        let explanation = Explanation::new(format!(
            "`{name}` is {language}, and is not declared in OpenGL's GLSL, which has `{ours}`"
        ));
        return Some(explanation.line(failure.quote(token.span(), "unknown name")).help(format!("use `{ours}`")));
    }
    let own = declared
        .iter()
        .filter(|other| other.offset < token.offset && (!is_type_or_keyword || scan.block(other.text).is_some()));
    let known = built_ins().filter(|word| is_type_or_keyword == (is_type(word) || is_keyword(word)) || is_type(word));
    let meant = closest(name, own.clone().map(|other| other.text).chain(known))?;
    let what = if is_type_or_keyword { "an unknown type or keyword" } else { "not declared" };
    let declaration = own.rev().find(|other| other.text == meant);
    Some(
        Explanation::new(format!("`{name}` is {what}; did you mean `{meant}`?"))
            .line(failure.quote(token.span(), "unknown name"))
            .lines(declaration.map(|other| failure.quote(other.span(), format!("`{meant}` is declared here"))))
            .help(format!("write `{meant}`")),
    )
}

/// At a syntax error, a word that stands where only a type or a keyword can.
fn unknown_word<'a>(failure: &Failure<'a>) -> Option<Token<'a>> {
    let scan = failure.scan;
    let near = failure.index().map_or(failure.line_tokens(), |at| at.saturating_sub(1)..at + 1);
    near.filter(|_| failure.is_syntax_error()).find_map(|at| {
        let (word, next) = (scan.tokens[at], scan.tokens.get(at + 1)?);
        let before = scan.text_at(at.wrapping_sub(1));
        let starts = matches!(before, "" | ";" | "{" | "}" | "(" | ")" | ",") || crate::scan::is_qualifier(before);
        let joined = next.line == word.line
            && (next.is_word() || next.kind == TokenKind::Number || before.len() < 2 && next.text == "(");
        (word.is_word() && starts && joined && !is_type(word.text) && !is_keyword(word.text)).then_some(word)
    })
}

/// The names of all variables, parameters, functions, structs and macros.
fn declared_names<'a>(scan: &Scan<'a>) -> Vec<Token<'a>> {
    let after_type = scan
        .tokens
        .windows(2)
        .filter(|pair| pair[1].is_word() && (is_type(pair[0].text) || scan.block(pair[0].text).is_some()));
    let macros = scan
        .directives
        .iter()
        .filter(|directive| directive.name == "define")
        .filter_map(|define| define.arguments.first().copied());
    let blocks = scan.blocks.iter().flat_map(|block| [Some(block.name), block.instance]).flatten();
    after_type
        .map(|pair| pair[1])
        .chain(scan.variables.iter().map(|variable| variable.name))
        .chain(macros)
        .chain(blocks)
        .collect()
}
