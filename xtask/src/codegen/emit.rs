//! Writes the registry as Rust. The output is data and lists for macros: it holds no logic.

use super::overrides::EXTRA_METHODS;
use super::registry::{Availability, Command, Param, Registry};
use std::collections::{BTreeMap, BTreeSet};

fn stem(name: &str) -> &str {
    &name["gl".len()..]
}

fn lines<T>(items: impl IntoIterator<Item = T>, line: impl Fn(T) -> String) -> String {
    items.into_iter().map(|item| line(item) + "\n").collect()
}

fn list<T>(items: impl IntoIterator<Item = T>, item: impl Fn(T) -> String) -> String {
    items.into_iter().map(item).collect::<Vec<_>>().join(", ")
}

pub fn constants(registry: &Registry) -> String {
    lines(&registry.enums, |item| format!("pub const {}: u32 = {:#06X};", item.name, item.value))
}

/// The variant of `Arg` for each lower-cased parameter name. Of its spellings, the one that marks most words wins.
fn args(registry: &Registry) -> BTreeMap<String, String> {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    let mut variants = BTreeMap::<String, String>::new();
    for param in registry.commands.iter().flat_map(|command| &command.params) {
        let spelling: String = param.name.split('_').map(capitalised).collect();
        let variant = variants.entry(param.name.to_lowercase()).or_default();
        if spelling.matches(char::is_uppercase).count() > variant.matches(char::is_uppercase).count() {
            *variant = spelling;
        }
    }
    variants
}

pub fn names(registry: &Registry) -> String {
    let declare = |name: &str, variants: Vec<&str>| {
        format!("names! {{ {name}:\n{}}}\n", lines(variants, |variant| format!("    {variant}")))
    };
    let families: BTreeSet<&str> = registry.commands.iter().map(|command| command.family.as_str()).collect();
    let groups: BTreeSet<&str> = registry.enums.iter().flat_map(|item| &item.groups).map(String::as_str).collect();
    declare("Func", registry.commands.iter().map(|command| stem(&command.name)).collect())
        + &declare("Family", families.into_iter().collect())
        + &declare("Group", groups.into_iter().collect())
        + &declare("Arg", args(registry).values().map(String::as_str).collect())
}

pub fn tables(registry: &Registry) -> String {
    let of_commands = registry.commands.iter().map(|command| &command.availability);
    let distinct: BTreeSet<&Availability> = of_commands.chain(registry.enums.iter().map(|e| &e.availability)).collect();
    let index: BTreeMap<&Availability, usize> = distinct.iter().copied().zip(0..).collect();

    let availability = lines(&distinct, |it| {
        let extensions = list(&it.extensions, |(name, apis)| format!("({name:?}, {apis})"));
        format!("    a({}, {}, {}, {}, &[{extensions}]),", it.gl, it.core, it.es, it.es1)
    });
    let args = args(registry);
    let functions = lines(&registry.commands, |it| {
        let (func, canonical) = (stem(&it.name), stem(&it.canonical));
        let params = list(&it.params, |it| param(it, &args[&it.name.to_lowercase()]));
        let (name, family, returns, available) = (&it.name, &it.family, it.returns.kind, index[&it.availability]);
        format!("    f({name:?}, F::{func}, F::{canonical}, Y::{family}, {available}, K::{returns}, &[{params}]),")
    });
    let enums = lines(&registry.enums, |it| {
        let groups = list(&it.groups, |group| format!("G::{group}"));
        format!("    e({:?}, {:#06X}, {}, &[{groups}]),", it.name, it.value, index[&it.availability])
    });
    format!(
        "pub static AVAILABILITY: [Availability; {}] = [\n{availability}];\n\
         pub static FUNCTIONS: [Function; {}] = [\n{functions}];\n\
         pub static ENUMS: [Enum; {}] = [\n{enums}];\n",
        distinct.len(),
        registry.commands.len(),
        registry.enums.len(),
    )
}

fn param(param: &Param, arg: &str) -> String {
    let (name, kind) = (&param.name, param.kind);
    match (&param.group, param.class) {
        (Some(group), _) => format!("g({name:?}, A::{arg}, K::{kind}, G::{group})"),
        (None, Some(class)) => format!("o({name:?}, A::{arg}, K::{kind}, O::{class})"),
        (None, None) => format!("p({name:?}, A::{arg}, K::{kind})"),
    }
}

fn signature(command: &Command, rust_type: impl Fn(&Param) -> &str) -> String {
    let params = list(&command.params, |param| {
        let escape = if ["type", "ref", "in", "box"].contains(&param.name.as_str()) { "r#" } else { "" };
        format!("{escape}{}: {}", param.name, rust_type(param))
    });
    format!("    {}({params}) -> {};", stem(&command.name), rust_type(&command.returns))
}

pub fn methods(registry: &Registry) -> String {
    let wanted = |it: &&Command| it.availability.in_a_version() || EXTRA_METHODS.contains(&it.name.as_str());
    let methods = lines(registry.commands.iter().filter(wanted), |it| signature(it, |param| &param.rust_type));
    format!("methods! {{\n{methods}}}\n")
}

pub fn wrappers(registry: &Registry) -> String {
    let wrappers = lines(&registry.commands, |command| {
        signature(command, |param| if param.rust_type.starts_with('*') { "usize" } else { &param.rust_type })
    });
    format!("wrappers! {{\n{wrappers}}}\n")
}
