//! One kind of context that a target grants.

use crate::{Request, Restriction};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    /// Desktop OpenGL with the fixed-function pipeline.
    #[default]
    Compatibility,
    Core,
    Es,
}

/// A version of GLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Language {
    /// As `#version` writes it.
    pub number: u32,
    pub es: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limit {
    /// Never empty. Most limits have one.
    pub values: Vec<i64>,
    /// What devices have in practice, where a specification promises far less. It stands for the last value.
    pub usual: Option<i64>,
}

impl Limit {
    /// What a program is told, and must keep to. A limit with one value has it at every index.
    pub fn in_effect(&self, index: usize) -> i64 {
        self.usual.filter(|_| index + 1 >= self.values.len()).unwrap_or(self.promised(index))
    }

    pub fn promised(&self, index: usize) -> i64 {
        self.values[index.min(self.values.len() - 1)]
    }
}

/// Prints as its title.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Context {
    /// Such as "WebGL 2" or "macOS's core context".
    pub title: String,
    /// Whether it is the least that a specification promises, and not one implementation.
    pub is_specification: bool,
    pub api: Api,
    pub version: (u8, u8),
    pub languages: Vec<Language>,
    pub extensions: BTreeSet<String>,
    /// Those that some of its devices add, each with its own name for it. `None` if any may be added.
    pub optional: Option<BTreeMap<String, String>>,
    /// One that is not listed is not judged.
    pub limits: BTreeMap<String, Limit>,
    /// Enumerants beyond those of its version and extensions.
    pub with: BTreeSet<String>,
    /// Functions and enumerants of its version that it leaves out, each with the way round.
    pub without: BTreeMap<String, String>,
    /// The sized formats that can be colour attachments. `None` for all.
    pub renderable: Option<BTreeSet<String>>,
    /// The floating-point formats that a linear filter works on. `None` for all.
    pub filterable: Option<BTreeSet<String>>,
    pub restrictions: BTreeSet<Restriction>,
}

impl Context {
    pub fn has(&self, restriction: Restriction) -> bool {
        self.restrictions.contains(&restriction)
    }

    /// How to name an extension that it lacks. `None` if testing for that would be in vain.
    pub fn name_of_extension(&self, extension: &str) -> Option<String> {
        let Some(optional) = &self.optional else { return Some(extension.to_owned()) };
        let own = optional.get(extension)?;
        Some(if extension.ends_with(own) { extension.to_owned() } else { format!("{extension} ({own} there)") })
    }

    /// The most that can be asked of it.
    pub fn as_request(&self) -> Request {
        Request { api: self.api, version: self.version }
    }

    /// The newest version of its own API's GLSL.
    pub fn newest_language(&self) -> Option<Language> {
        self.languages.iter().copied().filter(|it| it.es == (self.api == Api::Es)).max_by_key(|it| it.number)
    }

    /// A specification "promises", and an implementation "allows".
    pub fn verb(&self) -> &'static str {
        if self.is_specification { "promises" } else { "allows" }
    }

    /// As in "WebGL 1 promises only 8".
    pub fn allows_only(&self, most: i64) -> String {
        let verb = self.verb();
        if most == 0 { format!("{self} {verb} none") } else { format!("{self} {verb} only {most}") }
    }
}

impl fmt::Display for Context {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.title)
    }
}

impl fmt::Display for Language {
    /// As after `#version`.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.number, if self.es && self.number > 100 { " es" } else { "" })
    }
}
