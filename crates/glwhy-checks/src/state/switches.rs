//! Which of a shader's variables may switch a sampler off. It errs towards naming too many.

use super::flow::group_length;
use super::statements::{carriers, grow, mentions, statements, words};
use glwhy_glsl::{Scan, Token};

#[derive(Clone, Debug, Default)]
pub struct Switches {
    /// They decide whether the sampler is read.
    pub of_read: Vec<String>,
    /// They decide whether what is read is used, or scale it.
    pub of_value: Vec<String>,
}

pub fn switches(scan: &Scan, sampler: &str) -> Switches {
    let all = statements(scan);
    let around = |names: Vec<&str>| all.iter().filter(|it| mentions(it.tokens, &names)).collect::<Vec<_>>();
    let readers =
        grow(&all, vec![sampler], |it, names| Vec::from_iter(mentions(it.tokens, names).then_some(it.function)));
    let carriers = carriers(&all, sampler);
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
