//! Whether an active sampler bears on a draw's result, with the values that the uniforms have now.

use super::{Program, Sampled, root_name};
use crate::Interface;
use glwhy_glsl::facts::{Facts, Reading};

impl Sampled<'_> {
    /// It reads the uniforms, so ask only once something is amiss.
    pub fn reading(&self) -> Reading {
        let Some(uniform) = &self.uniform else { return Reading::Always };
        let Some(program) = self.view.program_named(uniform.program) else { return Reading::Perhaps };
        let reading_in = |facts: Facts| {
            let sampler = facts.global(root_name(&uniform.name))?;
            Some(match sampler.reading() {
                Reading::Perhaps => Reading::Perhaps,
                _ if has_zero(&program, facts, &sampler.switches().of_value) => Reading::Perhaps,
                Reading::Likely if uniform.is_element || !program.variables(Interface::UniformBlock).is_empty() => {
                    Reading::Perhaps
                }
                _ if uniform.is_element => Reading::Likely,
                reading => reading,
            })
        };
        program.facts().filter_map(reading_in).max().unwrap_or(Reading::Perhaps)
    }

    /// Whether the read may depend on a uniform that is zero.
    pub fn may_be_switched_off(&self) -> bool {
        let Some(uniform) = &self.uniform else { return false };
        let Some(program) = self.view.program_named(uniform.program) else { return false };
        let name = root_name(&uniform.name);
        program.may(|facts| facts.global(name).is_some_and(|it| has_zero(&program, facts, &it.switches().of_read)))
    }
}

/// Whether one of `names` is a scalar uniform that is zero, and that the shader does more with than to add it.
fn has_zero(program: &Program, facts: Facts, names: &[String]) -> bool {
    let scalars = program.all_uniforms().filter(|it| it.glsl_type.opaque.is_none() && it.glsl_type.components() == 1);
    let mut named = scalars.filter(|it| names.iter().any(|name| name == it.root_name()));
    named.any(|it| it.is_zero() && facts.global(it.root_name()).is_some_and(|it| !it.is_only_added()))
}
