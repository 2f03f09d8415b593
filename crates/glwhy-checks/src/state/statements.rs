//! A shader's statements, with what each writes, and where a value can get to. It errs towards too many places.

use super::flow::group_length;
use glwhy_glsl::{Scan, Token};

pub struct Statement<'t, 'a> {
    pub tokens: &'t [Token<'a>],
    pub function: &'a str,
    /// The words of the conditions under which it, or a part of it, runs.
    pub conditions: Vec<&'a str>,
    pub written: Vec<&'a str>,
}

pub fn words<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    tokens.iter().filter(|token| token.is_word()).map(|token| token.text)
}

pub fn mentions(tokens: &[Token], names: &[&str]) -> bool {
    words(tokens).any(|word| names.contains(&word))
}

/// Whether a variable's value may go into `gl_Position`.
pub fn reaches_position(scan: &Scan, name: &str) -> bool {
    carriers(&statements(scan), name).contains(&"gl_Position")
}

/// A variable, and then all that its value may go into.
pub fn carriers<'a: 'n, 'n>(all: &[Statement<'_, 'a>], name: &'n str) -> Vec<&'n str> {
    grow(all, vec![name], |it, names| it.written.iter().copied().filter(|_| mentions(it.tokens, names)).collect())
}

/// Adds what `more` gives for each statement, until nothing is new.
pub fn grow<'t, 'a: 'n, 'n>(
    all: &[Statement<'t, 'a>],
    mut names: Vec<&'n str>,
    more: impl Fn(&Statement<'t, 'a>, &[&str]) -> Vec<&'a str>,
) -> Vec<&'n str> {
    loop {
        let known = names.len();
        for statement in all {
            for word in more(statement, &names) {
                if !names.contains(&word) {
                    names.push(word);
                }
            }
        }
        if names.len() == known {
            return names;
        }
    }
}

pub fn statements<'t, 'a>(scan: &'t Scan<'a>) -> Vec<Statement<'t, 'a>> {
    let mut all = Vec::new();
    for (function, mut rest) in scan.functions.iter().filter_map(|it| Some((it.name.text, scan.body(it)?))) {
        // The conditions of each open brace, and those that an `else` would inherit.
        let (mut blocks, mut before_else) = (vec![Vec::new()], Vec::new());
        while !rest.is_empty() {
            let ends = |item: &[Token]| matches!(item[0].text, ";" | "{" | "}");
            let mut length = 0;
            while length < rest.len() && !ends(&rest[length..]) {
                length += group_length(&rest[length..]);
            }
            let tokens = &rest[..length];
            let mut own: Vec<_> = conditions_in(tokens).collect();
            if tokens.first().is_some_and(|first| first.text == "else") {
                own.append(&mut before_else);
            }
            let conditions: Vec<_> = blocks.iter().flatten().chain(&own).copied().collect();
            if mentions(tokens, &["return", "break", "continue"]) {
                blocks[0].extend(conditions.clone());
                blocks[0].sort_unstable();
                blocks[0].dedup();
            }
            all.push(Statement { tokens, function, conditions, written: written(scan, tokens, function) });
            match rest.get(length).map(|token| token.text) {
                Some("{") => blocks.push(own),
                Some("}") if blocks.len() > 1 => before_else = blocks.pop().unwrap_or_default(),
                _ => before_else = own,
            }
            rest = rest.get(length + 1..).unwrap_or_default();
        }
    }
    all
}

fn conditions_in<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    (0..tokens.len()).flat_map(move |at| {
        words(match tokens[at].text {
            "if" | "switch" | "while" | "for" => &tokens[at + 1..at + 1 + group_length(&tokens[at + 1..])],
            "?" | "&&" | "||" => tokens[..at].rsplit(|token| token.text == "=").next().unwrap_or_default(),
            _ => &[],
        })
    })
}

/// The variable that is assigned, the function that returns, and the parameters of each function that is called.
fn written<'a>(scan: &Scan<'a>, tokens: &[Token<'a>], function: &'a str) -> Vec<&'a str> {
    let assigns = |token: &Token| matches!(token.text, "=" | "+=" | "-=" | "*=" | "/=");
    let is_selector = |at: usize| at > 0 && tokens[at - 1].text == ".";
    let target = |operator: usize| {
        let (mut at, mut last) = (0, None);
        while at < operator {
            last = Some(tokens[at].text).filter(|_| tokens[at].is_word() && !is_selector(at)).or(last);
            at += if tokens[at].text == "[" { group_length(&tokens[at..]) } else { 1 };
        }
        last
    };
    let mut found: Vec<_> = (0..tokens.len()).filter(|&at| assigns(&tokens[at])).filter_map(target).collect();
    found.extend(mentions(tokens, &["return"]).then_some(function));
    let is_bare_call = found.is_empty();
    for callee in words(tokens).filter_map(|word| scan.function(word)) {
        found.extend(callee.parameters.split(',').filter_map(|it| it.split('[').next()?.split_whitespace().last()));
        // Its arguments may be `out`.
        found.extend(words(tokens).filter(|_| is_bare_call));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use glwhy_glsl::{ShaderStage, Source};

    #[test]
    fn a_value_reaches_the_position_through_variables_and_functions_whatever_its_name() {
        let text = "in vec3 a, b, position; out vec3 shade; vec4 whole(vec3 v) { return vec4(v, 1); }
                    void main() { vec3 at = a; shade = position; gl_Position = whole(at); gl_Position.x += b.x; }";
        let source = Source::from_text(ShaderStage::Vertex, text);
        assert_eq!(["a", "b", "position"].map(|name| reaches_position(&source.scan(), name)), [true, true, false]);
    }
}
