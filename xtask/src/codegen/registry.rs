//! Reads `gl.xml`.

use super::overrides;
use anyhow::{Context, Result};
use regex_lite::Regex;
use roxmltree::{Document, Node};
use std::collections::{BTreeMap, BTreeSet};

pub const COMPATIBILITY: u8 = 1;
pub const CORE: u8 = 2;
pub const ES: u8 = 4;
pub const ES1: u8 = 8;

pub struct Registry {
    /// By name.
    pub commands: Vec<Command>,
    /// By value, and then with the name that people know best first.
    pub enums: Vec<Enum>,
}

pub struct Command {
    pub name: String,
    pub canonical: String,
    pub family: String,
    pub returns: Param,
    pub params: Vec<Param>,
    pub availability: Availability,
}

pub struct Param {
    pub name: String,
    pub kind: &'static str,
    pub rust_type: String,
    pub group: Option<String>,
    pub class: Option<&'static str>,
}

pub struct Enum {
    pub name: String,
    pub value: u32,
    pub groups: Vec<String>,
    pub availability: Availability,
}

/// Versions are ten times the number, or 0 for "in none".
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Availability {
    pub gl: u8,
    pub core: u8,
    pub es: u8,
    pub es1: bool,
    pub extensions: BTreeMap<String, u8>,
}

impl Availability {
    pub fn in_a_version(&self) -> bool {
        self.gl != 0 || self.es != 0
    }
}

fn children<'a, 'x>(node: Node<'a, 'x>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Result<&'a str> {
    node.attribute(name).with_context(|| format!("<{}> has no `{name}`", node.tag_name().name()))
}

fn listed<'a>(block: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    block.children().filter(|item| !item.has_tag_name("type")).filter_map(|item| item.attribute("name"))
}

impl Registry {
    pub fn parse(xml: &str) -> Result<Self> {
        let document = Document::parse(xml)?;
        let root = document.root_element();
        let available = availability(root)?;
        let enums = enums(root, &available)?;
        let groups: BTreeSet<&str> = enums.iter().flat_map(|item| &item.groups).map(String::as_str).collect();

        let mut commands = Vec::new();
        for node in children(root, "commands").flat_map(|all| children(all, "command")) {
            let returns = param(children(node, "proto").next().context("a command has no prototype")?, &groups)?;
            let name = returns.name.clone();
            let alias = children(node, "alias").next().and_then(|alias| alias.attribute("name"));
            commands.push(Command {
                canonical: alias.unwrap_or(&name).to_owned(),
                family: String::new(),
                params: children(node, "param").map(|node| param(node, &groups)).collect::<Result<_>>()?,
                availability: available.get(name.as_str()).cloned().unwrap_or_default(),
                returns,
                name,
            });
        }
        commands.sort_by(|a, b| a.name.cmp(&b.name));
        join_equivalents(&mut commands);
        name_families(&mut commands)?;
        Ok(Self { commands, enums })
    }
}

fn availability<'a>(root: Node<'a, '_>) -> Result<BTreeMap<&'a str, Availability>> {
    let mut all: BTreeMap<&str, Availability> = BTreeMap::new();
    for feature in children(root, "feature") {
        let version: u8 = attribute(feature, "number")?.replace('.', "").parse()?;
        let first = |since: &mut u8| *since = if *since == 0 { version } else { *since };
        for block in feature.children().filter(Node::is_element) {
            for name in listed(block) {
                let item = all.entry(name).or_default();
                match (attribute(feature, "api")?, block.tag_name().name()) {
                    ("gl", "remove") => item.core = 0,
                    ("gl", _) => {
                        first(&mut item.gl);
                        if block.attribute("profile") != Some("compatibility") {
                            first(&mut item.core);
                        }
                    }
                    ("gles2", _) => first(&mut item.es),
                    ("gles1", _) => item.es1 = true,
                    _ => {}
                }
            }
        }
    }
    for extension in children(root, "extensions").flat_map(|all| children(all, "extension")) {
        let supported = attribute(extension, "supported")?.split('|').fold(0, |apis, api| apis | api_bits(api));
        for block in children(extension, "require") {
            let profile = match block.attribute("profile") {
                Some("compatibility") => COMPATIBILITY,
                Some("core") => CORE,
                _ => u8::MAX,
            };
            let apis = supported & profile & block.attribute("api").map_or(u8::MAX, api_bits);
            for name in listed(block).filter(|_| apis != 0) {
                let extensions = &mut all.entry(name).or_default().extensions;
                *extensions.entry(attribute(extension, "name")?.to_owned()).or_default() |= apis;
            }
        }
    }
    Ok(all)
}

/// Drivers list many `gl` extensions in core contexts too, so the two are not told apart here.
fn api_bits(api: &str) -> u8 {
    match api {
        "gl" | "glcore" => COMPATIBILITY | CORE,
        "gles2" => ES,
        "gles1" => ES1,
        _ => 0,
    }
}

fn enums(root: Node, available: &BTreeMap<&str, Availability>) -> Result<Vec<Enum>> {
    let mut by_name = BTreeMap::new();
    for node in children(root, "enums").flat_map(|block| children(block, "enum")) {
        let (name, text) = (attribute(node, "name")?, attribute(node, "value")?);
        let value = text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u32::from_str_radix(digits, 16));
        // The few negative and 64-bit values are never a GLenum argument.
        let Ok(value) = value else { continue };
        let groups = node.attribute("group").into_iter().flat_map(|list| list.split(',')).map(str::to_owned);
        by_name.entry(name).or_insert(Enum {
            name: name.to_owned(),
            value,
            groups: groups.collect::<BTreeSet<_>>().into_iter().collect(),
            availability: available.get(name).cloned().unwrap_or_default(),
        });
    }
    let mut enums: Vec<Enum> = by_name.into_values().collect();
    enums.sort_by_key(|item| {
        let since = &item.availability;
        (item.value, since.core == 0, !since.in_a_version(), since.gl, item.name.len())
    });
    Ok(enums)
}

fn param(node: Node, groups: &BTreeSet<&str>) -> Result<Param> {
    let name = children(node, "name").next().and_then(|name| name.text()).context("a parameter has no name")?;
    let pieces = node.children().filter(|piece| !piece.has_tag_name("name"));
    let c_type: String = pieces.filter_map(|piece| piece.text()).collect();
    let depth = c_type.matches(['*', '[']).count();
    let base = c_type.split([' ', '*', '[']).find(|word| !["", "const", "struct"].contains(word)).unwrap_or("void");
    let pointer = if c_type.starts_with("const") { "*const " } else { "*mut " };
    let (kind, rust_type) = match (overrides::scalar(base), depth) {
        (Some(("Void", _)), 0) => ("Void", "()".to_owned()),
        (Some((kind, rust)), 0) => (kind, rust.to_owned()),
        (Some((_, "c_char")), 1) if pointer == "*const " => ("Text", "*const c_char".to_owned()),
        (Some((_, rust)), _) => ("Pointer", pointer.repeat(depth) + rust),
        (None, _) => ("Pointer", "*const c_void".to_owned()),
    };
    let class = overrides::CLASSES.iter().find(|(class, _)| node.attribute("class") == Some(class));
    Ok(Param {
        name: name.to_owned(),
        kind,
        rust_type,
        group: node.attribute("group").filter(|group| groups.contains(group)).map(str::to_owned),
        class: class.map(|(_, variant)| *variant),
    })
}

/// The registry gives no alias where an extension's behaviour differs in some corner.
fn join_equivalents(commands: &mut [Command]) {
    let width = |param: &Param| match param.kind {
        "Enum" | "Bitfield" | "Size" | "I32" | "U32" => "32 bits",
        other => other,
    };
    let signature = |command: &Command| command.params.iter().map(width).collect::<Vec<_>>();
    let core: BTreeMap<String, Vec<&str>> = commands
        .iter()
        .filter(|command| command.availability.in_a_version() || command.availability.es1)
        .map(|command| (command.name.clone(), signature(command)))
        .collect();
    for command in commands.iter_mut().filter(|command| !overrides::NOT_EQUIVALENT.contains(&command.name.as_str())) {
        let stem = overrides::EQUIVALENT_SUFFIXES.iter().find_map(|suffix| command.canonical.strip_suffix(suffix));
        if let Some(stem) = stem.filter(|stem| core.get(*stem) == Some(&signature(command))) {
            command.canonical = stem.to_owned();
        }
    }
}

fn name_families(commands: &mut [Command]) -> Result<()> {
    let rewrites = overrides::FAMILY_REWRITES.iter().map(|(pattern, to)| Ok((Regex::new(pattern)?, *to)));
    let rewrites = rewrites.collect::<Result<Vec<_>>>()?;
    for command in commands.iter_mut() {
        let stem = command.canonical["gl".len()..].to_owned();
        command.family = rewrites.iter().fold(stem, |name, (pattern, to)| pattern.replace(&name, *to).into_owned());
    }
    let in_a_version = commands.iter().filter(|command| command.availability.in_a_version());
    let known: BTreeSet<String> = in_a_version.map(|command| command.family.clone()).collect();
    for command in commands.iter_mut().filter(|command| !known.contains(&command.family)) {
        command.family = "Other".to_owned();
    }
    Ok(())
}
