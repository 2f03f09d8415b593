//! A program's link: what the caller tells of it, and what rules see.

use crate::driver::Driver;
use crate::language::Version;
use crate::log::Entry;
use crate::scan::Scan;
use crate::{ShaderStage, Source};
use glwhy_report::ShaderLine;
use std::ops::Range;

/// How far a shader had come when its program was linked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compilation {
    /// `glCompileShader` was never called.
    Never,
    Failed,
    Succeeded,
}

/// A shader of a program.
#[derive(Clone, Copy, Debug)]
pub struct Attached<'a> {
    /// What to call it, such as `fragment shader 2`.
    pub label: &'a str,
    /// As it was last compiled. A shader that was given no source has no strings.
    pub source: &'a Source,
    pub compilation: Compilation,
}

/// One link of a program.
#[derive(Clone, Copy, Debug, Default)]
pub struct Link<'a> {
    /// What to call the program, such as `program 3 "phong"`.
    pub label: &'a str,
    pub shaders: &'a [Attached<'a>],
    /// Shaders that exist but were never attached to any program.
    pub unattached: &'a [Attached<'a>],
    /// What `glTransformFeedbackVaryings` named.
    pub captured: &'a [String],
    pub succeeded: bool,
    pub log: &'a [u8],
}

/// An attached shader as rules see it.
pub(crate) struct Unit<'a> {
    pub label: &'a str,
    pub source: &'a Source,
    pub scan: Scan<'a>,
    pub compilation: Compilation,
}

impl Unit<'_> {
    pub fn quote(&self, span: Range<usize>, message: impl Into<String>) -> ShaderLine {
        self.source.quote(self.label, span, message)
    }

    pub fn is(&self, stage: ShaderStage) -> bool {
        self.source.stage() == Some(stage)
    }

    /// Such as "the vertex shader".
    pub fn role(&self) -> String {
        self.source.stage().map_or_else(|| self.label.into(), |stage| format!("the {stage} shader"))
    }
}

/// What a rule sees of a link.
pub(crate) struct Program<'a> {
    pub link: &'a Link<'a>,
    /// In pipeline order.
    pub units: Vec<Unit<'a>>,
    pub entries: Vec<Entry>,
    pub driver: &'a Driver,
}

impl<'a> Program<'a> {
    /// Whether the log holds one of these lower-case phrases.
    pub fn says(&self, phrases: &[&str]) -> bool {
        self.entries.iter().any(|entry| entry.says(phrases))
    }

    /// Whether the log names this identifier.
    pub fn mentions(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.mentions(name))
    }

    /// Whether the log names this shader's stage, or no stage at all.
    pub fn may_blame(&self, unit: &Unit) -> bool {
        let named = |stage: ShaderStage| {
            self.says(&[stage.name()]) || self.entries.iter().any(|entry| entry.stage == Some(stage))
        };
        unit.source.stage().is_none_or(named) || !ShaderStage::ALL.into_iter().any(named)
    }

    pub fn stage(&self, stage: ShaderStage) -> impl Iterator<Item = &Unit<'a>> {
        self.units.iter().filter(move |unit| unit.is(stage))
    }

    /// The shaders of the stage that feeds `unit`.
    pub fn before(&self, unit: &Unit) -> Vec<&Unit<'a>> {
        let earlier = self
            .units
            .iter()
            .filter_map(|other| other.source.stage())
            .filter(|&stage| Some(stage) < unit.source.stage());
        earlier.max().map(|stage| self.stage(stage).collect()).unwrap_or_default()
    }

    /// Each two shaders, in pipeline order.
    pub fn pairs(&self) -> impl Iterator<Item = (&Unit<'a>, &Unit<'a>)> {
        self.units
            .iter()
            .enumerate()
            .flat_map(|(at, first)| self.units[at + 1..].iter().map(move |second| (first, second)))
    }

    pub fn version(&self, unit: &Unit) -> Version {
        unit.scan.version().unwrap_or(Version::default_for(self.driver.is_es()))
    }
}
