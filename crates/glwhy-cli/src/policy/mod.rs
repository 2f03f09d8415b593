//! The user's say over findings: levels, suppressions, the baseline, and what fails a run.

mod baseline;

use crate::config::{Config, FailOn};
use crate::outputs::Input;
use crate::rules::Rule;
use crate::stored;
use crate::suppression::Suppression;
use anyhow::{Context, ensure};
use baseline::Baseline;
use glwhy_report::{Finding, Loss, Report, Severity};
use std::collections::HashMap;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "What counts")]
pub struct PolicyOptions {
    /// Turn an exit status of 0 into 1 if there is a finding this grave, or the run could not be checked
    #[arg(long, value_enum, value_name = "SEVERITY")]
    fail_on: Option<FailOn>,
    /// Let the findings of this earlier report pass; implies --fail-on warning
    #[arg(long, value_name = "REPORT.json")]
    baseline: Option<PathBuf>,
    /// Leave out a rule's findings
    #[arg(long, short = 'A', value_name = "RULE", value_delimiter = ',')]
    allow: Vec<Rule>,
    /// Report a rule's findings as warnings
    #[arg(long, short = 'W', value_name = "RULE", value_delimiter = ',')]
    warn: Vec<Rule>,
    /// Report a rule's findings as errors
    #[arg(long, short = 'D', value_name = "RULE", value_delimiter = ',')]
    deny: Vec<Rule>,
}

impl PolicyOptions {
    /// The files that say how a run is judged. A report that replaced one would change the next verdict.
    pub fn inputs(&self, config: &Config) -> Vec<Input> {
        let baseline = self.baseline.as_ref().or(config.baseline.as_ref());
        let files = [("the baseline", baseline), ("the settings file", config.path.as_ref())];
        files.into_iter().filter_map(|(role, path)| Some((role, path?.clone()))).collect()
    }
}

/// A rule's severity, or `None` for a rule that is allowed.
type Levels = HashMap<&'static str, Option<Severity>>;

/// Judging uses up the baseline, so each pass over a run's findings takes its own clone.
#[derive(Clone, Default)]
pub struct Policy {
    levels: Levels,
    suppressions: Vec<Suppression>,
    baseline: Option<Baseline>,
    fail_on: Option<Severity>,
}

impl Policy {
    /// The command line wins over the file.
    pub fn new(options: &PolicyOptions, config: &Config) -> anyhow::Result<Self> {
        let mut levels = levels_of(&config.allow, &config.warn, &config.deny).context("in the settings file")?;
        levels.extend(levels_of(&options.allow, &options.warn, &options.deny)?);
        let baseline = options.baseline.as_ref().or(config.baseline.as_ref()).map(|path| {
            let report = stored::report(path).with_context(|| format!("cannot use the baseline {}", path.display()));
            report.map(|report| Baseline::of(&report))
        });
        let fail_on = match (options.fail_on.or(config.fail_on), &baseline) {
            (Some(FailOn::Error), _) => Some(Severity::Error),
            (Some(FailOn::Warning), _) | (None, Some(_)) => Some(Severity::Warning),
            (Some(FailOn::Never), _) | (None, None) => None,
        };
        Ok(Self { levels, suppressions: config.suppress.clone(), baseline: baseline.transpose()?, fail_on })
    }

    pub fn allowed(&self) -> Vec<String> {
        self.rules_where(|level| level.is_none())
    }

    pub fn raised(&self) -> Vec<String> {
        self.rules_where(|level| level.is_some())
    }

    fn rules_where(&self, test: fn(Option<Severity>) -> bool) -> Vec<String> {
        self.levels.iter().filter(|(_, level)| test(**level)).map(|(rule, _)| (*rule).to_owned()).collect()
    }

    pub fn suppressed_groups(&self) -> Vec<String> {
        self.suppressions.iter().filter_map(Suppression::group).map(str::to_owned).collect()
    }

    /// For a saved finding, whose lines were not judged one by one: if its own is suppressed, one that is not takes
    /// its place.
    pub fn move_to_unsuppressed_line(&self, finding: &mut Finding) {
        while self.suppresses(finding) && !finding.also_at.is_empty() {
            let other = finding.also_at.remove(0);
            (finding.function, finding.location, finding.symbol) = (other.function, other.location, other.symbol);
            (finding.stack, finding.call) = (other.stack, None);
        }
    }

    pub fn suppresses(&self, finding: &Finding) -> bool {
        self.suppressions.iter().any(|suppression| suppression.covers(finding))
    }

    /// The finding at the user's level, or `None` if it is suppressed.
    pub fn judge(&mut self, mut finding: Finding) -> Option<Finding> {
        if self.suppresses(&finding) {
            return None;
        }
        let level_of = |rule: &str| self.levels.get(rule).copied();
        let own_level = level_of(&finding.rule);
        finding.severity = own_level.unwrap_or(Some(finding.severity))?;
        finding.follow_ons.retain_mut(|follow_on| {
            let level = level_of(&follow_on.rule).or(own_level).unwrap_or(Some(follow_on.severity));
            level.inspect(|&level| follow_on.severity = level).is_some()
        });
        if let Some(baseline) = &mut self.baseline {
            finding.known = baseline.take(&finding);
        }
        Some(finding)
    }

    pub fn apply(&self, report: &mut Report) {
        let (mut pass, before) = (self.clone(), report.findings.len());
        report.findings = std::mem::take(&mut report.findings).into_iter().filter_map(|it| pass.judge(it)).collect();
        report.suppressed = report.suppressed.saturating_add((before - report.findings.len()) as u64);
    }

    pub fn fails(&self, report: &Report) -> bool {
        let gravest = report.findings.iter().filter(|finding| !finding.known).map(Finding::gravest).max();
        (self.fail_on.is_some() && gravest >= self.fail_on) || self.doubt(report).is_some()
    }

    /// Why the gate cannot pass this run, whatever its findings are.
    pub fn doubt(&self, report: &Report) -> Option<&'static str> {
        let fail_on = self.fail_on?;
        let could_fail = |loss: &Loss| match &loss.rule {
            Some(rule) => self.levels.get(rule.as_str()).copied().unwrap_or(Some(loss.severity)) >= Some(fail_on),
            None => true,
        };
        // `glwhy shader` writes reports too, with no command and no calls.
        if report.calls == 0 && !report.command.is_empty() {
            Some("the run fails, since --fail-on and --baseline pass only what was checked")
        } else if report.findings.iter().any(|finding| finding.rule == "internal-error" && !finding.known) {
            Some(
                "the run fails, since a bug in glwhy switched off some of its checks; --allow internal-error accepts that",
            )
        } else {
            report
                .losses
                .iter()
                .any(could_fail)
                .then_some("the run fails, since what was left out could have failed it")
        }
    }
}

fn levels_of(allow: &[Rule], warn: &[Rule], deny: &[Rule]) -> anyhow::Result<Levels> {
    let mut levels = Levels::new();
    for (rules, level) in [(allow, None), (warn, Some(Severity::Warning)), (deny, Some(Severity::Error))] {
        for Rule(rule) in rules {
            let earlier = levels.insert(rule.name, level);
            ensure!(
                earlier.is_none_or(|earlier| earlier == level),
                "`{}` is given two of allow, warn and deny",
                rule.name
            );
        }
    }
    Ok(levels)
}
