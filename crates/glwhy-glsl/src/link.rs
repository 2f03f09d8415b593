//! From a program's shaders, status and log to findings.

use crate::compile::{Delivered, Driver, diagnose_entries};
use crate::explanation::Explanation;
use crate::log::{Entry, parse_log};
use crate::rules::{self, link_error, link_warning};
use crate::scan::{Scan, Version};
use crate::{ShaderStage, Source};
use glwhy_report::{Finding, RuleInfo, Severity, ShaderLine};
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

/// Explains one link.
///
/// A failure gives at least one error. Where an attached shader failed to compile, that error only says so, and is meant
/// to be folded under the shader's own. A success gives only warnings and notes.
pub fn diagnose_link(link: &Link, driver: &Driver) -> Vec<Finding> {
    let mut entries = parse_log(link.log).entries;
    entries.dedup();
    let said = entries.iter().map(Entry::to_string).collect::<Vec<_>>().join("\n");
    let lead = format!("{} does not link: ", link.label);
    if let Some(failed) =
        link.shaders.iter().find(|shader| shader.compilation == Compilation::Failed && !link.succeeded)
    {
        return vec![Explanation::new(format!("{} did not compile", failed.label)).into_finding(
            &link_error::RULE,
            &lead,
            said,
        )];
    }
    let mut shaders = link.shaders.to_vec();
    shaders.sort_by_key(|shader| shader.source.stage());
    let units = shaders.iter().map(|&Attached { label, source, compilation }| Unit {
        label,
        source,
        scan: source.scan(),
        compilation,
    });
    let program = Program { link, units: units.collect(), entries, driver };

    let first_of =
        |rules: rules::List<rules::LinkCheck>| rules.iter().find_map(|(rule, check)| Some((*rule, check(&program)?)));
    if link.succeeded {
        let remark = || (!said.is_empty()).then(|| (&link_warning::RULE, link_warning::explain(&program)));
        let Some((rule, explanation)) = first_of(rules::LINKED).or_else(remark) else { return Vec::new() };
        return vec![explanation.into_finding(rule, &format!("{}: ", link.label), said)];
    }
    let found = damaged_source(&program).or_else(|| first_of(rules::LINK));
    if let Some(findings) = found.is_none().then(|| compiled_late(&program)).flatten() {
        return findings;
    }
    let (rule, explanation) = found.unwrap_or_else(|| (&link_error::RULE, link_error::explain(&program)));
    vec![explanation.into_finding(rule, &lead, said)]
}

/// A source that lost its end on the way to the driver may still compile, and then it has no `main`.
fn damaged_source(program: &Program) -> Option<(&'static RuleInfo, Explanation)> {
    let complains = program.says(&["main", "no program defined", "entry point"]);
    let suspect = |unit: &&Unit| complains && unit.compilation == Compilation::Succeeded && program.may_blame(unit);
    program.units.iter().filter(suspect).find_map(|unit| {
        let delivered = Delivered { source: unit.source, scan: &unit.scan, label: unit.label, last_line: u32::MAX };
        let (rule, explanation) = delivered.explain()?;
        Some((
            rule,
            Explanation { message: format!("{} has no `main`: {}", unit.label, explanation.message), ..explanation },
        ))
    })
}

/// NVIDIA and VideoCore do part of the compiling when they link, and then print a stage and a line.
fn compiled_late(program: &Program) -> Option<Vec<Finding>> {
    let located = |entry: &&Entry| entry.severity == Severity::Error && entry.line.is_some_and(|line| line > 0);
    let stage = program.entries.iter().find(located)?.stage?;
    let [unit] = program.stage(stage).collect::<Vec<_>>()[..] else { return None };
    let mut entries = program.entries.clone();
    for entry in entries.iter_mut().filter(|entry| entry.stage != Some(stage)) {
        *entry = Entry { severity: entry.severity, message: entry.to_string(), ..Entry::default() };
    }
    Some(diagnose_entries(unit.source, unit.label, false, entries, program.driver))
}
