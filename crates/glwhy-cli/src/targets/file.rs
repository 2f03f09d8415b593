//! The form of a target's file. Each value checks itself as it is read, so that an error has its line.

use super::built_in;
use crate::rules::did_you_mean;
use glwhy_gl::registry::{ENUMS, FUNCTIONS};
use glwhy_target::{Api, Language, Restriction};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use toml::Spanned;

pub const VERSION: i64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    pub version: i64,
    pub title: String,
    #[serde(default)]
    pub specification: bool,
    pub context: Vec<Spanned<Kind>>,
    #[serde(default)]
    pub facts: Vec<Spanned<Facts>>,
}

/// A kind of context.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kind {
    pub api: Api,
    pub version: GlVersion,
    pub title: Option<String>,
    /// Its facts come first.
    pub extends: Option<BuiltIn>,
    pub glsl: Vec<Glsl>,
}

/// What one source says.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Facts {
    pub source: String,
    /// The one context that it is about.
    pub api: Option<Api>,
    pub extensions: Option<Vec<Extension>>,
    pub optional: Option<BTreeMap<Extension, String>>,
    pub with: Option<Vec<Enumerant>>,
    pub without: Option<Vec<Name>>,
    pub instead: Option<String>,
    pub renderable: Option<Vec<Enumerant>>,
    pub filterable: Option<Vec<Enumerant>>,
    pub restrictions: Option<Vec<Restriction>>,
    pub lifted: Option<Vec<Restriction>>,
    pub limits: Option<BTreeMap<Enumerant, Values>>,
    pub usual: Option<BTreeMap<Enumerant, i64>>,
}

/// Declares a value that is written as text, with the function that reads it and the one that writes it.
macro_rules! text_value {
    ($name:ident($inner:ty), $read:expr, $write:expr) => {
        #[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(try_from = "String", into = "String")]
        pub struct $name(pub $inner);

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                $read(text).map(Self)
            }
        }

        impl From<$name> for String {
            fn from(value: $name) -> Self {
                $write(value.0)
            }
        }
    };
}

text_value!(GlVersion((u8, u8)), gl_version, |(major, minor)| format!("{major}.{minor}"));
text_value!(Glsl(Language), language, |it: Language| it.to_string());
text_value!(BuiltIn(String), |text| known("built-in target", text, built_in::names()), String::from);
text_value!(Extension(String), extension, String::from);
text_value!(Enumerant(String), |text| known("enumerant", text, ENUMS.iter().map(|it| it.name)), String::from);
text_value!(Name(String), function_or_enumerant, String::from);

/// A number, or a list of them.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "toml::Value")]
pub struct Values(pub Vec<i64>);

impl TryFrom<toml::Value> for Values {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let all = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
        let numbers = all.iter().map(toml::Value::as_integer).collect::<Option<Vec<_>>>();
        let numbers = numbers.filter(|it| (1..=3).contains(&it.len()));
        numbers.map(Self).ok_or("a limit is a whole number, or a list of up to three")
    }
}

impl From<Values> for toml::Value {
    fn from(Values(all): Values) -> Self {
        if let [only] = all[..] { only.into() } else { all.into() }
    }
}

fn known<'a>(what: &str, text: String, names: impl Iterator<Item = &'a str>) -> Result<String, String> {
    let names: Vec<_> = names.collect();
    if names.contains(&&*text) {
        return Ok(text);
    }
    let advice = did_you_mean(&text, names).map(|advice| format!("; {advice}"));
    Err(format!("no {what} is named `{text}`{}", advice.unwrap_or_default()))
}

fn function_or_enumerant(text: String) -> Result<String, String> {
    match text.starts_with("gl") {
        true => known("function", text, FUNCTIONS.iter().map(|it| it.name)),
        false => Enumerant::try_from(text).map(|it| it.0),
    }
}

/// Drivers have extensions that the registry lacks, so only the form is checked.
pub fn is_extension(text: &str) -> bool {
    text.starts_with("GL_") && text.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

fn extension(text: String) -> Result<String, String> {
    if is_extension(&text) { Ok(text) } else { Err(format!("`{text}` is no extension's name, such as GL_KHR_debug")) }
}

fn gl_version(text: String) -> Result<(u8, u8), String> {
    match *text.as_bytes() {
        [major @ b'1'..=b'9', b'.', minor @ b'0'..=b'9'] => Ok((major - b'0', minor - b'0')),
        _ => Err(format!("`{text}` is no version, such as \"3.3\"")),
    }
}

fn language(text: String) -> Result<Language, String> {
    let known = glwhy_glsl::Version::all().map(Language::from).find(|it| it.to_string() == text);
    known.ok_or_else(|| format!("`{text}` is no version of GLSL, such as \"330\" or \"300 es\""))
}
