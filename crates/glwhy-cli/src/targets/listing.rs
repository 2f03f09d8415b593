//! A target in words, each fact with the number of its source.

use super::Resolved;
use super::resolve::Sources;
use glwhy_report::text::printable;
use glwhy_target::Context;
use std::collections::BTreeSet;

pub fn listing(resolved: &Resolved) -> String {
    let (mut lines, mut cited) = (Vec::new(), Vec::new());
    for (context, sources) in resolved.target.contexts.iter().zip(&resolved.sources) {
        let (title, kind) = (&context.title, context.as_request().to_string());
        lines.push(if kind.starts_with(title) { kind } else { format!("{title}: {kind}") });
        let languages: Vec<_> = context.languages.iter().map(ToString::to_string).collect();
        lines.push(format!("  GLSL {}", languages.join(", ")));
        lines.extend(facts(context, sources, &mut cited));
        lines.push(String::new());
    }
    lines.push("Sources".into());
    lines.push("  Which functions and enumerants a version or extension has comes from the Khronos registry.".into());
    lines.extend((1..).zip(cited).map(|(number, source)| format!("  [{number}] {source}")));
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}

fn facts<'a>(context: &Context, sources: &'a Sources, cited: &mut Vec<&'a String>) -> Vec<String> {
    let mut mark = |key, name: &str| {
        let Some(source) = sources.get(&(key, name.to_owned())) else { return String::new() };
        if !cited.contains(&source) {
            cited.push(source);
        }
        format!("[{}]", cited.iter().take_while(|it| **it != source).count() + 1)
    };
    let mut lines = Vec::new();
    let mut section = |heading: &str, entries: Vec<String>| {
        lines.push(format!("  {heading}{}", if entries.is_empty() { ": none" } else { "" }));
        lines.extend(entries.into_iter().map(|entry| format!("    {entry}")));
    };
    let limits = context.limits.iter().map(|(name, limit)| {
        let values: Vec<_> = limit.values.iter().map(i64::to_string).collect();
        let promised = format!("{name:48} {} {}", values.join(", "), mark("limits", name));
        limit.usual.map_or(promised.clone(), |usual| format!("{promised}, usually {usual} {}", mark("usual", name)))
    });
    section("Limits", limits.collect());
    let restrictions = context.restrictions.iter().map(|it| it.meaning());
    section("Restrictions", restrictions.map(|it| format!("{it} {}", mark("restrictions", it))).collect());
    let without: BTreeSet<_> = context.without.keys().cloned().collect();
    let optional: Option<BTreeSet<_>> = context.optional.as_ref().map(|it| it.values().cloned().collect());
    let lists = [
        ("Extensions", "extensions", Some(&context.extensions)),
        ("Extensions that some devices add", "optional", optional.as_ref()),
        ("Added to its version", "with", Some(&context.with).filter(|it| !it.is_empty())),
        ("Left out of its version", "without", Some(&without).filter(|it| !it.is_empty())),
        ("Formats that it draws to", "renderable", context.renderable.as_ref()),
        ("Floating-point formats that it filters", "filterable", context.filterable.as_ref()),
    ];
    for (heading, key, names) in lists {
        names.inspect(|names| section(heading, names.iter().map(|it| format!("{it} {}", mark(key, it))).collect()));
    }
    lines
}
