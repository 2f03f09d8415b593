//! One `[[suppress]]` table of `glwhy.toml`.

use crate::rules::Rule;
use crate::system::files::comparable;
use glwhy_report::{Finding, Frame};
use serde::Deserialize;
use std::path::Path;
use wildmatch::WildMatch;

/// Covers the findings that meet every condition given.
#[derive(Clone, Deserialize)]
#[serde(try_from = "Conditions")]
pub struct Suppression(Conditions);

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Conditions {
    rule: Option<Rule>,
    file: Option<String>,
    function: Option<String>,
    library: Option<String>,
    group: Option<String>,
    /// For whoever reads the file.
    #[serde(rename = "reason")]
    _reason: Option<String>,
}

impl TryFrom<Conditions> for Suppression {
    type Error = &'static str;

    fn try_from(given: Conditions) -> Result<Self, Self::Error> {
        let patterns = [&given.file, &given.function, &given.library, &given.group];
        if given.rule.is_none() && patterns.iter().all(|pattern| pattern.is_none()) {
            return Err("this [[suppress]] would hide everything; give it a rule, file, function, library or group");
        }
        Ok(Self(given))
    }
}

impl Suppression {
    pub fn group(&self) -> Option<&str> {
        self.0.group.as_deref()
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        let Conditions { rule, file, function, library, group, .. } = &self.0;
        rule.is_none_or(|Rule(rule)| rule.name == finding.rule)
            && file.as_deref().is_none_or(|pattern| is_in_file(finding, pattern))
            && function.as_deref().is_none_or(|pattern| is_under_function(finding, pattern))
            && library.as_deref().is_none_or(|pattern| is_made_by_library(finding, pattern))
            && group.as_deref().is_none_or(|pattern| finding.groups.iter().any(|group| matches(pattern, group)))
    }
}

fn matches(pattern: &str, text: &str) -> bool {
    WildMatch::new(pattern).matches(text)
}

/// The pattern names a file or a folder, at any depth.
fn is_in_file(finding: &Finding, pattern: &str) -> bool {
    // Findings name what lies in the working folder relative to it.
    let working_folder = std::env::current_dir().map(|folder| comparable(&folder.to_string_lossy()));
    let pattern = comparable(pattern);
    let inside = working_folder.ok().and_then(|folder| Path::new(&pattern).strip_prefix(folder).ok()?.to_str());
    let pattern = inside.filter(|rest| !rest.is_empty()).unwrap_or(&pattern).trim_start_matches("./").trim_matches('/');
    let shader_files = finding.shader.iter().filter_map(|quoted| quoted.file.as_ref());
    let mut files = finding.location.iter().map(|location| &location.file).chain(shader_files);
    files.any(|file| matches(&format!("*/{pattern}/*"), &format!("/{}/", comparable(file))))
}

fn is_under_function(finding: &Finding, pattern: &str) -> bool {
    let mut names = finding.function.iter().chain(finding.stack.iter().filter_map(|frame| frame.function.as_ref()));
    names.any(|name| matches(pattern, name) || name.rsplit_once('(').is_some_and(|(bare, _)| matches(pattern, bare)))
}

/// Frames further out than the user's own do not count: a toolkit's main loop is on every stack.
fn is_made_by_library(finding: &Finding, pattern: &str) -> bool {
    let frames = finding.stack.split_inclusive(|frame| frame.user).next().unwrap_or_default();
    let mut names = frames.iter().filter_map(Frame::module_name).map(comparable);
    let pattern = comparable(pattern);
    names.any(|name| matches(&pattern, &name) || matches(&format!("{pattern}.*"), &name))
}
