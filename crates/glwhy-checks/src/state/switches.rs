//! Which of a shader's variables may switch a sampler off. It errs towards naming too many.

use super::flow::group_length;
use glwhy_glsl::{Scan, Token};

#[derive(Clone, Debug, Default)]
pub struct Switches {
    /// They decide whether the sampler is read.
    pub of_read: Vec<String>,
    /// They decide whether what is read is used, or scale it.
    pub of_value: Vec<String>,
}

struct Statement<'t, 'a> {
    tokens: &'t [Token<'a>],
    function: &'a str,
    /// The words of the conditions under which it, or a part of it, runs.
    conditions: Vec<&'a str>,
    written: Vec<&'a str>,
}

fn words<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    tokens.iter().filter(|token| token.is_word()).map(|token| token.text)
}

fn mentions(tokens: &[Token], names: &[&str]) -> bool {
    words(tokens).any(|word| names.contains(&word))
}

pub fn switches(scan: &Scan, sampler: &str) -> Switches {
    let all = statements(scan);
    let around = |names: Vec<&str>| all.iter().filter(|it| mentions(it.tokens, &names)).collect::<Vec<_>>();
    let readers =
        grow(&all, vec![sampler], |it, names| Vec::from_iter(mentions(it.tokens, names).then_some(it.function)));
    let carriers = grow(&all, vec![sampler], |it, names| {
        it.written.iter().copied().filter(|_| mentions(it.tokens, names)).collect()
    });
    let guards: Vec<_> = around(readers).iter().flat_map(|it| it.conditions.clone()).collect();
    let mut weights = guards.clone();
    for statement in around(carriers.clone()) {
        weights.extend(&statement.conditions);
        let value = statement.tokens.rsplit(|token| matches!(token.text, "=" | "+=" | "-=")).next().unwrap_or_default();
        add_factors(value, &carriers, &mut weights);
    }
    weights.retain(|word| !carriers[1..].contains(word));
    let with_sources = |names| {
        let sources = grow(&all, names, |it, names| {
            let is_source = it.written.iter().any(|word| names.contains(word));
            words(it.tokens).chain(it.conditions.clone()).filter(|_| is_source).collect()
        });
        sources.into_iter().map(str::to_owned).collect()
    };
    Switches { of_read: with_sources(guards), of_value: with_sources(weights) }
}

/// Adds what `more` gives for each statement, until nothing is new.
fn grow<'t, 'a: 'n, 'n>(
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

/// Single tokens and whole bracketed groups.
fn items<'t, 'a>(mut tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    std::iter::from_fn(|| tokens.split_off(..group_length(tokens)).filter(|item| !item.is_empty())).collect()
}

/// The words that are multiplied with a carrier, or are given to the same function.
fn add_factors<'a>(expression: &[Token<'a>], carriers: &[&str], found: &mut Vec<&'a str>) {
    const MAX_LENGTH: usize = 1024;
    let is_sign = |item: &&[Token]| matches!(item[0].text, "+" | "-");
    let parts = items(expression);
    if expression.len() > MAX_LENGTH || parts.iter().any(|item| item[0].text == ",") {
        return found.extend(words(expression));
    }
    for item in parts.split(is_sign).filter(|term| term.iter().any(|it| mentions(it, carriers))).flatten() {
        match item {
            [_, inner @ .., _] if mentions(inner, carriers) => add_factors(inner, carriers, found),
            [_, inner @ .., _] if items(inner).iter().any(is_sign) => {}
            _ => found.extend(words(item)),
        }
    }
}

fn statements<'t, 'a>(scan: &'t Scan<'a>) -> Vec<Statement<'t, 'a>> {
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

    /// Whether `z` decides the read of `s`, and whether it decides the value.
    fn role(body: &str) -> (bool, bool) {
        let helpers = "vec4 read() { return texture(s, uv); } vec4 times(vec4 v, float k) { return v * k; }";
        let text = format!("uniform sampler2D s; uniform float z; {helpers} void main() {{ {body} }}");
        let found = switches(&Source::from_text(ShaderStage::Fragment, &text).scan(), "s");
        (found.of_read.contains(&"z".into()), found.of_value.contains(&"z".into()))
    }

    #[test]
    fn a_condition_around_the_read_is_a_switch() {
        for body in [
            "if (z > 0.0) c = texture(s, uv);",
            "if (z == 0.0) { c = tint; } else { c = read(); }",
            "if (z == 0.0) c = tint; else if (on) c = read();",
            "bool on = z > 0.0; c = on ? read() : tint;",
            "if (z == 0.0) { c = tint; return; } c = read();",
            "for (int i = 0; i < int(z); i++) { c += read(); }",
        ] {
            assert_eq!(role(body), (true, true), "{body}");
        }
    }

    #[test]
    fn a_weight_or_a_later_condition_decides_only_the_value() {
        for body in [
            "c = tint + z * texture(s, uv);",
            "vec4 t = read(); float k = 2.0 * z; c = mix(tint, t, k);",
            "vec4 t = read(); if (z > 0.0) c.rgb *= t.rgb;",
            "c = read(); c *= z;",
            "c = times(read(), z);",
        ] {
            assert_eq!(role(body), (false, true), "{body}");
        }
    }

    #[test]
    fn a_variable_that_only_adds_to_the_result_is_none() {
        for body in [
            "c = (on ? texture(s, uv) : tint) * (1.0 + uv.x * z);",
            "vec4 glow = tint * z; c = read() + glow;",
            "if (z > 0.0) d = tint; c = read();",
            "c = read(); c += tint * z;",
        ] {
            assert_eq!(role(body), (false, false), "{body}");
        }
    }
}
