//! From a file's facts, and those that it extends, to a target.

use super::built_in;
use super::file::{Facts, File, Kind, VERSION};
use crate::stored;
use anyhow::{Context as _, bail, ensure};
use glwhy_target::{Api, Context, Limit, Target};
use std::collections::{BTreeMap, BTreeSet};

/// For each fact of a context, the source that last stated it. A fact is known by its key in the file and its name.
pub type Sources = BTreeMap<(&'static str, String), String>;

pub struct Resolved {
    pub target: Target,
    /// By context.
    pub sources: Vec<Sources>,
}

pub fn resolve(text: &str) -> anyhow::Result<Resolved> {
    let file: File = stored::toml(text, VERSION)?;
    let line = |span: std::ops::Range<usize>| format!("line {}", stored::line_at(text, span.start));
    ensure!(!file.context.is_empty(), "it has no [[context]]");
    let has = |api: Api| file.context.iter().filter(|it| it.get_ref().api == api).count();
    if let Some(repeated) = file.context.iter().rfind(|it| has(it.get_ref().api) > 1) {
        bail!("{}: an earlier context has the same `api`", line(repeated.span()));
    }
    if let Some(stray) = file.facts.iter().find(|it| it.get_ref().api.is_some_and(|api| has(api) == 0)) {
        bail!("{}: no context has the `api` of these facts", line(stray.span()));
    }
    let (mut contexts, mut all_sources) = (Vec::new(), Vec::new());
    for kind in &file.context {
        let (context, sources) = context_of(&file, kind.get_ref(), &line)?;
        ensure!(context.newest_language().is_some(), "{}: `glsl` has no version for this `api`", line(kind.span()));
        ensure!(!file.title.is_empty() && !context.title.is_empty(), "{}: a `title` is empty", line(kind.span()));
        contexts.push(context);
        all_sources.push(sources);
    }
    Ok(Resolved { target: Target { title: file.title, contexts }, sources: all_sources })
}

fn context_of(
    file: &File,
    kind: &Kind,
    line: &dyn Fn(std::ops::Range<usize>) -> String,
) -> anyhow::Result<(Context, Sources)> {
    let (inherited, mut sources) = match kind.extends.as_ref().and_then(|name| built_in::text(&name.0)) {
        Some(text) => {
            let base: File = stored::toml(text, VERSION)?;
            let same = base.context.iter().find(|it| it.get_ref().api == kind.api);
            context_of(&base, same.unwrap_or(&base.context[0]).get_ref(), line)?
        }
        None => Default::default(),
    };
    let mut context = Context {
        title: kind.title.as_ref().unwrap_or(&file.title).clone(),
        is_specification: file.specification,
        api: kind.api,
        version: kind.version.0,
        languages: kind.glsl.iter().map(|it| it.0).collect(),
        ..inherited
    };
    for facts in file.facts.iter().filter(|it| it.get_ref().api.is_none_or(|api| api == kind.api)) {
        add(&mut context, &mut sources, facts.get_ref()).with_context(|| line(facts.span()))?;
    }
    Ok((context, sources))
}

fn add(context: &mut Context, sources: &mut Sources, facts: &Facts) -> anyhow::Result<()> {
    let mut cite = |key, name: &String| {
        sources.insert((key, name.clone()), facts.source.clone());
        name.clone()
    };
    context.extensions.extend(facts.extensions.iter().flatten().map(|it| cite("extensions", &it.0)));
    if let Some(optional) = &facts.optional {
        context
            .optional
            .get_or_insert_default()
            .extend(optional.iter().map(|it| (it.0.0.clone(), cite("optional", it.1))));
    }
    context.with.extend(facts.with.iter().flatten().map(|it| cite("with", &it.0)));
    for name in facts.without.iter().flatten() {
        let instead = facts.instead.clone().context("`without` needs `instead`, which says the way round")?;
        context.without.insert(cite("without", &name.0), instead);
    }
    let formats = [
        ("renderable", &facts.renderable, &mut context.renderable),
        ("filterable", &facts.filterable, &mut context.filterable),
    ];
    for (key, given, known) in formats {
        if let Some(given) = given {
            known.get_or_insert_with(BTreeSet::new).extend(given.iter().map(|it| cite(key, &it.0)));
        }
    }
    for restriction in facts.restrictions.iter().flatten() {
        cite("restrictions", &restriction.meaning().to_owned());
        context.restrictions.insert(*restriction);
    }
    context.restrictions.retain(|it| !facts.lifted.iter().flatten().any(|lifted| lifted == it));
    for (name, values) in facts.limits.iter().flatten() {
        ensure!(name.0.starts_with("GL_MIN_") || values.0.iter().all(|&it| it >= 0), "{} is negative", name.0);
        // A later specification may still promise less than is usual.
        let usual = context.limits.get(&name.0).and_then(|it| it.usual).filter(|_| context.is_specification);
        let usual = usual.filter(|usual| values.0.last().is_some_and(|promised| usual > promised));
        context.limits.insert(cite("limits", &name.0), Limit { values: values.0.clone(), usual });
    }
    for (name, &usual) in facts.usual.iter().flatten() {
        let limit = context.limits.get_mut(&cite("usual", &name.0));
        let limit = limit.with_context(|| format!("{} has a `usual` value, but no limit", name.0))?;
        limit.usual = Some(usual).filter(|usual| limit.values.last().is_some_and(|promised| usual > promised));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use glwhy_target::Restriction;

    fn first_context(name: &str) -> Context {
        resolve(built_in::text(name).unwrap()).unwrap().target.contexts.remove(0)
    }

    #[test]
    fn later_facts_replace_and_lift_earlier_ones() {
        let size = |name| first_context(name).limits["GL_MAX_TEXTURE_SIZE"].clone();
        assert_eq!(size("gl3.3"), Limit { values: vec![1024], usual: Some(2048) });
        assert_eq!(size("gl4.6"), Limit { values: vec![16384], usual: None });
        let limits_loops = |name| first_context(name).has(Restriction::NoGeneralLoops);
        assert_eq!(["es2.0", "es3.2", "webgl2"].map(limits_loops), [true, false, true]);
    }

    #[test]
    fn no_version_has_less_than_the_one_before() {
        for api in ["gl", "es"] {
            let all: Vec<_> = built_in::names().filter(|it| it.starts_with(api)).map(first_context).collect();
            for pair in all.windows(2) {
                // From 3.2 on, the count leaves out gl_Position.
                let mut limits = pair[0].limits.iter().filter(|it| it.0 != "GL_MAX_VARYING_COMPONENTS");
                let fallen = limits.find(|(name, limit)| pair[1].limits[*name].values < limit.values);
                assert!(fallen.is_none(), "{} lowers {fallen:?}", pair[1]);
            }
        }
    }
}
