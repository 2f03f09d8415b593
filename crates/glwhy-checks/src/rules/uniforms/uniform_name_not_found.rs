use crate::history::Lookup;
use crate::rules::prelude::*;
use crate::state::{Program, Setter, Uniform, root_name};

rule! {
    /// `glGetUniformLocation` found no uniform of that name.
    ///
    /// It then returns -1, and `glUniform*` ignores that location without an error. Shared code often asks for names
    /// that a shader lacks, and the compiler drops a uniform that has no effect, so this alone is a note. It is a
    /// warning where the program draws with a uniform of nearly that name which nothing looked up or set.
    ///
    /// ## Fix
    /// Spell the name as the shader does, in the same case. A struct's members are looked up one by one, as in
    /// `lights[0].colour`.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  GLuint made = use(VERTEX, TINTED);
    /// -glUniform4f(glGetUniformLocation(made, "Tint"), 1, 0.5, 0, 1);
    /// +glUniform4f(glGetUniformLocation(made, "tint"), 1, 0.5, 0, 1);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > has no uniform named `Tint`, and its `tint` is never set
    "uniform-name-not-found": Warning,
    OnDraw(|draw| draw.find_in_programs(check_misspelt)),
    OnDispatch(|draw| draw.find_in_programs(check_misspelt)),
}

fn check_misspelt(program: &Program) -> Option<Diagnosis> {
    let lookups = || program.lookups(Family::GetUniformLocation);
    let mut failed: Vec<&Lookup> = lookups().filter(|it| it.value == -1).collect();
    if failed.is_empty() {
        return None;
    }

    let neglected: Vec<_> = program.all_uniforms().filter(Uniform::is_neglected).collect();
    failed.sort_by_key(|lookup| lookup.past.order);
    let mut pairs = failed.iter().flat_map(|lookup| neglected.iter().map(move |uniform| (*lookup, *uniform)));
    let is_undeclared = |lookup: &Lookup| {
        let is_declared = program.may(|facts| facts.uniforms().any(|it| it.name() == lookup.name));
        !is_declared || neglected.iter().any(|it| it.root_name() == lookup.name)
    };
    let (lookup, uniform) = pairs.find(|(lookup, uniform)| {
        let is_meant =
            is_alike(&lookup.name, uniform.name()) || (failed.len() == 1 && neglected.len() == 1 && missed(uniform));
        is_meant && uniform.is_never_set() && is_undeclared(lookup)
    })?;
    // A sampler that is left on unit 0 often reads what was meant.
    let is_harmless = uniform.glsl_type.opaque.is_some()
        && (uniform.may_have_layout("binding")
            || program.all_uniforms().filter(|it| it.glsl_type.opaque.is_some()).count() == 1);
    let diagnosis =
        Diagnosis::new(format!("{program} has no uniform named `{}`, and its {uniform} is never set", lookup.name))
            .note("glGetUniformLocation returned -1, and glUniform* ignores that location")
            .note(format!("{uniform} was never looked up, so the shader reads it as zero"))
            .at(&lookup.past)
            .help(format!("look up {uniform}, spelt as in the shader"));
    Some(if is_harmless {
        diagnosis.severity(Severity::Note)
    } else {
        uniform.blame(diagnosis).tried(Trial::of_uniform(&uniform).or_if_unseen()).provisional()
    })
}

/// Whether a vector or matrix of this type was sent to location -1.
fn missed(uniform: &Uniform) -> bool {
    let lost = uniform.program.history().and_then(|it| it.part(Part::Uniform(-1)));
    uniform.glsl_type.components() >= 3
        && lost.and_then(|it| Setter::of(&it.call())).is_some_and(|it| it.fits(uniform.glsl_type))
        && !uniform.is_only_added()
}

/// Whether one name may be a slip for the other. Names that differ only in their numbers are different things.
fn is_alike(asked: &str, declared: &str) -> bool {
    let plain = |name: &str| {
        let unprefixed = name.strip_prefix('u').filter(|rest| rest.starts_with(|c: char| c == '_' || c.is_uppercase()));
        unprefixed.unwrap_or(name).chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase()
    };
    let digits = |name: &str| name.chars().filter(char::is_ascii_digit).collect::<String>();
    let (a, b) = (plain(asked), plain(declared));
    let is_part = asked == root_name(declared) || declared.rsplit('.').next() == Some(asked);
    let slips = if a.len() < 5 { 0 } else { 1 + usize::from(a.len() >= 12) };
    // `offsetX` and `offsetY` are neighbours, not slips.
    let is_sibling = a.len() == b.len() && a.get(..a.len().saturating_sub(1)) == b.get(..b.len().saturating_sub(1));
    a == b
        || is_part
        || (digits(asked) == digits(declared) && !is_sibling && strsim::damerau_levenshtein(&a, &b) <= slips)
}

#[cfg(test)]
mod tests {
    use super::is_alike;

    #[test]
    fn slips_are_told_from_other_names() {
        for (a, b) in [("u_color", "u_colour"), ("mvp", "uMVP"), ("light_pos", "lightPos"), ("sun", "sun.hue")] {
            assert!(is_alike(a, b), "{a}");
        }
        for (a, b) in
            [("light1", "light2"), ("offsetX", "offsetY"), ("time", "tint"), ("lights[4].hue", "lights[3].hue")]
        {
            assert!(!is_alike(a, b), "{a}");
        }
    }
}
