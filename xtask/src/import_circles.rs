//! Tests that modules import each other one way only.
//!
//! It reads the paths that start with `crate::` or `super::`. A name that a parent module re-exports is not followed.

use crate::shell;
use regex_lite::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// The crate in whose top-level folders the rule holds too.
const LAYERED_CRATE: &str = "glwhy-layer";

/// By module, the siblings that it imports.
type Imports = BTreeMap<String, BTreeSet<String>>;

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// The path and the code of each module that has a file in `folder`, which holds the children of `parent`.
fn modules_in(folder: &Path, parent: &[String]) -> Vec<(Vec<String>, String)> {
    let of_entry = |path: PathBuf| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let is_parent = name == "mod" || (parent.is_empty() && ["lib", "main"].contains(&&*name));
        let module = if is_parent { parent.to_vec() } else { [parent, &[name]].concat() };
        match path.extension() {
            _ if path.is_dir() => modules_in(&path, &module),
            Some(extension) if extension == "rs" => vec![(module, fs::read_to_string(path).unwrap())],
            _ => Vec::new(),
        }
    };
    entries(folder).into_iter().flat_map(of_entry).collect()
}

/// The paths from the crate's root that a module's code names. rustfmt's layout tells where an inline module ends.
fn paths_named(module: &[String], code: &str) -> Vec<Vec<String>> {
    if !code.contains("crate::") && !code.contains("super::") {
        return Vec::new();
    }
    let code = Regex::new("//.*").unwrap().replace_all(code, "");
    let inline_module = Regex::new(r"(?ms)^(?:pub\S* )?mod (\w+) \{$(.*?)^\}").unwrap();
    let of_inline = |inner: regex_lite::Captures| paths_named(&[module, &[inner[1].into()]].concat(), &inner[2]);
    let mut paths: Vec<_> = inline_module.captures_iter(&code).flat_map(of_inline).collect();

    let (code, token) = (inline_module.replace_all(&code, ""), Regex::new(r"\w+|::|\S").unwrap());
    let mut tokens = token.find_iter(&code).map(|token| token.as_str()).peekable();
    while let Some(&next) = tokens.peek() {
        match next {
            "crate" | "super" => read_tree(&mut tokens, module.to_vec(), &mut paths),
            _ => _ = tokens.next(),
        }
    }
    paths
}

/// Reads one path, or a tree of them in braces, that goes on from `path`.
fn read_tree<'a>(
    tokens: &mut std::iter::Peekable<impl Iterator<Item = &'a str>>,
    mut path: Vec<String>,
    paths: &mut Vec<Vec<String>>,
) {
    while let Some(token) = tokens.next() {
        match token {
            "crate" => path.clear(),
            "super" => _ = path.pop(),
            "{" => {
                while tokens.peek().is_some() && tokens.next_if_eq(&"}").is_none() {
                    read_tree(tokens, path.clone(), paths);
                    while tokens.next_if(|token| ![",", "}"].contains(token)).is_some() {}
                    tokens.next_if_eq(&",");
                }
                return;
            }
            name => path.push(name.into()),
        }
        if tokens.next_if_eq(&"::").is_none() {
            break;
        }
    }
    paths.push(path);
}

/// The children of `parent` that lie in a circle, each with the siblings through which it does.
fn circles(modules: &[(Vec<String>, String)], parent: &[String]) -> Imports {
    let child = |path: &[String]| path.strip_prefix(parent)?.first().cloned();
    let mut imports = Imports::new();
    for (module, code) in modules {
        let Some(importer) = child(module) else { continue };
        let imported = paths_named(module, code).into_iter().filter_map(|path| child(&path));
        imports.entry(importer.clone()).or_default().extend(imported.filter(|sibling| *sibling != importer));
    }
    let leads_to = |from: &String, to: &String| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![from]);
        while let Some(module) = pending.pop() {
            pending.extend(imports.get(module).into_iter().flatten().filter(|&next| seen.insert(next)));
        }
        seen.contains(to)
    };
    let mut circles = imports.clone();
    circles.retain(|module, imported| {
        imported.retain(|sibling| leads_to(sibling, module));
        !imported.is_empty()
    });
    circles
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let mut found = String::new();
    for folder in entries(&shell::root().join("crates")).into_iter().chain([shell::root().join("xtask")]) {
        let (name, modules) = (folder.file_name().unwrap().to_string_lossy(), modules_in(&folder.join("src"), &[]));
        let deepest = usize::from(name == LAYERED_CRATE);
        let parents = modules.iter().flat_map(|(module, _)| [&module[..0], &module[..deepest.min(module.len())]]);
        for parent in parents.collect::<BTreeSet<_>>() {
            for (module, imported) in circles(&modules, parent) {
                found += &format!("{name}: {} imports {imported:?}\n", [parent, &[module]].concat().join("::"));
            }
        }
    }
    assert!(found.is_empty(), "these imports form circles:\n{found}");
}

#[test]
fn a_circle_is_found_however_its_imports_are_written() {
    let in_circle = |parent: &[String], files: [(&str, &str); 3]| {
        let modules = files.map(|(path, code)| (path.split('/').map(String::from).collect(), code.to_owned()));
        circles(&modules, parent).into_keys().collect::<Vec<_>>().join(" ")
    };
    let closed_by = |code| in_circle(&[], [("a", "use crate::b::B;"), ("b", "use super::c;"), ("c/deep", code)]);
    for code in ["use crate::a;", "fn f() { super::super::a::g() }", "use crate::{x::{self, Y as Z}, a::A};"] {
        assert_eq!(closed_by(code), "a b c", "{code}");
    }
    for code in ["// crate::a", "use super::a;", "use crate::x::{a, b};", "mod tests {\n    use super::super::a;\n}"] {
        assert_eq!(closed_by(code), "", "{code}");
    }
    let files = [("top/a", "use super::b::B;"), ("top/b", "use crate::top::a::A;"), ("top/c", "use super::a;")];
    assert_eq!([in_circle(&[], files), in_circle(&["top".into()], files)], ["", "a b"]);
}
