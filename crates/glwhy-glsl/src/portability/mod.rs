//! A shader as another platform would see it: what it uses, what that forbids, and how much it needs.

pub(crate) mod demands;
mod packing;
pub(crate) mod restrictions;
mod sizes;
pub(crate) mod uses;

use crate::accepted::Accepted;
use crate::language::Version;
use crate::{Source, tokenize};
use glwhy_target::Context;

/// What takes the place of `GL_` in a name that the target lacks.
const LACKING: &str = "NO_";

/// A shader that this driver has compiled.
pub(crate) struct Ported<'a> {
    pub target: &'a Context,
    pub source: &'a Source,
    pub label: &'a str,
    /// What it asks for, or gets by default on the target.
    pub version: Version,
    /// The source with [`disguised`] names, if it has any.
    pub changed: Option<Source>,
    /// This driver's log, if it refuses `changed`.
    pub refusal: Option<Vec<u8>>,
}

/// The text with each of the driver's macros and extensions that `is_lacking` under a name that no compiler knows.
/// Every offset stays as it is. `None` if there is no such name.
pub(crate) fn disguised(text: &str, is_lacking: impl Fn(&str) -> bool) -> Option<String> {
    let mut changed = None;
    for token in tokenize(text).iter().filter(|it| it.text.starts_with("GL_") && is_lacking(it.text)) {
        changed.get_or_insert_with(|| text.to_owned()).replace_range(token.offset..token.offset + 3, LACKING);
    }
    changed
}

impl Ported<'_> {
    /// The code that the target would compile, quoted from the original.
    pub fn accepted(&self) -> Option<Accepted<'_>> {
        let shader = self.changed.as_ref().unwrap_or(self.source).shader()?;
        Some(Accepted { source: self.source, shader, label: self.label })
    }

    pub fn has_version(&self) -> bool {
        self.target.languages.contains(&self.version.into())
    }

    /// Its own version if the target has that, and else the one to move to.
    pub fn version_there(&self) -> Version {
        self.target.newest_language().filter(|_| !self.has_version()).map_or(self.version, Version::from)
    }

    /// The extensions that it enables, each with whether the target has it.
    pub fn extensions(&self) -> Vec<(String, bool)> {
        let directives = self.accepted().map_or(&[][..], |it| &it.shader.directives);
        let enabled = directives.iter().filter(|it| !it.ends_with("disable"));
        let names = enabled.filter_map(|it| it.strip_prefix("#extension")?.trim_start().split([' ', ':']).next());
        names
            .map(|it| it.strip_prefix(LACKING).map_or((it.to_owned(), true), |rest| (format!("GL_{rest}"), false)))
            .collect()
    }

    /// The names that were disguised, in the order of the text.
    pub fn lacking_names(&self) -> Vec<crate::Token<'_>> {
        let Some(changed) = &self.changed else { return Vec::new() };
        let is_disguised = |offset: usize| changed.text().get(offset..).is_some_and(|it| it.starts_with(LACKING));
        tokenize(self.source.text())
            .into_iter()
            .filter(|it| it.text.starts_with("GL_") && is_disguised(it.offset))
            .collect()
    }
}
