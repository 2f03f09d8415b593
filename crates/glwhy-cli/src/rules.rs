//! Every rule, whichever crate reports it.

use glwhy_report::{RuleInfo, Severity};
use serde::Deserialize;
use std::str::FromStr;

/// The rules that run in the preload library, as `glwhy-catalogue` lists them.
static LAYER_RULES: &[RuleInfo] = include!(concat!(env!("OUT_DIR"), "/catalogue.rs"));

/// In order of name.
pub fn all() -> Vec<&'static RuleInfo> {
    let mut rules: Vec<_> = LAYER_RULES.iter().chain(glwhy_glsl::RULES).chain(glwhy_collect::RULES).collect();
    rules.sort_by_key(|rule| rule.name);
    rules.dedup_by_key(|rule| rule.name);
    rules
}

/// The name of a rule that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule(pub &'static RuleInfo);

impl FromStr for Rule {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let rules = all();
        rules.iter().find(|rule| rule.name == name).map(|&rule| Self(rule)).ok_or_else(|| {
            let advice = did_you_mean(name, rules.iter().map(|rule| rule.name));
            format!("no rule is named `{name}`; {}", advice.unwrap_or_else(|| "`glwhy explain` lists them".into()))
        })
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

/// Names the nearest candidate, if one is near.
pub fn did_you_mean<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let plain = |word: &str| word.chars().take(100).collect::<String>().to_lowercase().replace('_', "-");
    let typed = plain(typed);
    let likeness = |candidate: &str| {
        let is_part = typed.len() > 3 && candidate.contains(&typed);
        strsim::normalized_damerau_levenshtein(&typed, candidate) + if is_part { 0.5 } else { 0.0 }
    };
    let scored = candidates.into_iter().map(|candidate| (likeness(&plain(candidate)), candidate));
    let (_, nearest) = scored.filter(|(score, _)| *score >= 0.55).max_by(|one, other| one.0.total_cmp(&other.0))?;
    Some(format!("did you mean `{nearest}`?"))
}
