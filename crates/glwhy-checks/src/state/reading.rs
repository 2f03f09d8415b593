//! Whether an active sampler bears on a draw's result. Many shaders read a texture only under some condition.

use super::switches::switches;
use super::{Program, Sampled, root_name};
use crate::Interface;
use glwhy_glsl::{Scan, Source, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    /// The read is conditional, or a uniform that is zero may switch it off.
    Perhaps,
    /// It is read on every path, but the shader has conditions that might drop the value.
    Likely,
    Always,
}

impl Sampled<'_> {
    /// It scans the shaders, so ask only once something is amiss.
    pub fn reading(&self) -> Reading {
        let Some(uniform) = &self.uniform else { return Reading::Always };
        let Some(program) = self.view.program_named(uniform.program) else { return Reading::Perhaps };
        let name = root_name(&uniform.name);
        let shaders = program.shaders().iter().filter(|shader| shader.source.text().contains(name));
        let readings = shaders.map(|shader| match shader.source.ask(name, reading_in) {
            Reading::Perhaps => Reading::Perhaps,
            _ if has_zero(&program, &shader.source, &shader.source.ask(name, switches).of_value) => Reading::Perhaps,
            Reading::Likely if uniform.is_element || !program.variables(Interface::UniformBlock).is_empty() => {
                Reading::Perhaps
            }
            _ if uniform.is_element => Reading::Likely,
            reading => reading,
        });
        readings.max().unwrap_or(Reading::Perhaps)
    }

    /// Whether the read depends on a uniform that is zero.
    pub fn may_be_switched_off(&self) -> bool {
        let Some(uniform) = &self.uniform else { return false };
        let Some(program) = self.view.program_named(uniform.program) else { return false };
        let name = root_name(&uniform.name);
        let mut shaders = program.shaders().iter().filter(|shader| shader.source.text().contains(name));
        shaders.any(|it| has_zero(&program, &it.source, &it.source.ask(name, switches).of_read))
    }
}

/// Whether one of `names` is a scalar uniform that is zero, and that the shader does more with than to add it.
fn has_zero(program: &Program, source: &Source, names: &[String]) -> bool {
    let scalars = program.all_uniforms().filter(|it| it.glsl_type.opaque.is_none() && it.glsl_type.components() == 1);
    let mut named = scalars.filter(|it| names.iter().any(|name| name == it.root_name()));
    named.any(|it| it.is_zero() && !source.ask(it.root_name(), super::is_only_added))
}

fn is_choice(tokens: &[Token], at: usize) -> bool {
    match tokens[at].text {
        "?" | "switch" | "mix" => true,
        // A test that only discards leaves every other fragment as it was.
        "if" => !tokens[at..].iter().take_while(|token| token.text != ";").any(|token| token.text == "discard"),
        _ => false,
    }
}

fn reading_in(scan: &Scan, name: &str) -> Reading {
    let tokens = &scan.tokens;
    let (uses, measures) = (scan.uses(name), ["textureSize", "textureQueryLevels", "textureSamples"]);
    if !tokens.windows(3).any(|it| uses.contains(&it[2]) && !measures.contains(&it[0].text)) {
        return Reading::Perhaps;
    }
    if !(0..tokens.len()).any(|at| is_choice(tokens, at)) {
        return Reading::Always;
    }
    let Some(body) = scan.function("main").and_then(|main| main.body.clone()) else { return Reading::Perhaps };
    // For each open brace, and for the statement so far, whether it runs only under a condition.
    let (mut blocks, mut is_conditional) = (Vec::new(), false);
    for token in tokens.iter().filter(|token| body.contains(&token.offset)) {
        match token.text {
            "if" | "else" | "switch" | "?" | "&&" | "||" => is_conditional = true,
            "{" => blocks.push(std::mem::take(&mut is_conditional)),
            "}" => blocks.truncate(blocks.len().saturating_sub(1)),
            ";" => is_conditional = false,
            "return" => break,
            word if word == name && !is_conditional && !blocks.contains(&true) => return Reading::Likely,
            _ => {}
        }
    }
    Reading::Perhaps
}

#[cfg(test)]
mod tests {
    use super::*;
    use glwhy_glsl::{ShaderStage, Source};

    fn reading_of(body: &str) -> Reading {
        let source =
            Source::from_text(ShaderStage::Fragment, &format!("uniform sampler2D s; void main() {{ {body} }}"));
        reading_in(&source.scan(), "s")
    }

    #[test]
    fn a_read_under_a_condition_may_not_happen() {
        assert_eq!(reading_of("c = texture(s, uv); if (c.a < 0.5) discard;"), Reading::Always);
        assert_eq!(reading_of("c = texture(s, uv); if (grey) { c = c.rrra; }"), Reading::Likely);
        assert_eq!(reading_of("if (grey) { c = c.rrra; } c *= texture(s, uv);"), Reading::Likely);
        assert_eq!(reading_of("if (on) { c = vec4(1); c *= texture(s, uv); }"), Reading::Perhaps);
        assert_eq!(reading_of("c.xy = textureSize(s, 0);"), Reading::Perhaps);
        assert_eq!(reading_of("c = on ? texture(s, uv) : tint;"), Reading::Perhaps);
        assert_eq!(reading_of("if (off) { c = tint; return; } c = texture(s, uv);"), Reading::Perhaps);
    }
}
