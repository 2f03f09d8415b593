//! Judges shaders that have compiled here against another platform.

use crate::explanation::Explanation;
use crate::language::Version;
use crate::portability::{Ported, disguised};
use crate::{Attached, Driver, DriverMacros, ShaderStage, Source, rules};
use glwhy_report::{Finding, RuleInfo};
use glwhy_target::{Api, Context, Restriction};
use std::collections::BTreeSet;

/// Has this driver compile a text. The error is its log, and `None` means that it could not try.
pub type Compile<'a> = &'a mut dyn FnMut(ShaderStage, &str) -> Option<Result<(), Vec<u8>>>;

pub struct Porter<'a> {
    pub target: &'a Context,
    pub driver: &'a Driver,
    /// The driver's own.
    pub extensions: &'a BTreeSet<String>,
    pub macros: &'a mut DriverMacros,
    pub compile: Compile<'a>,
}

impl<'a> Porter<'a> {
    pub fn judge_shader(&mut self, source: &Source, label: &str) -> Vec<Finding> {
        let mut ported = self.port(source, label);
        let changed = ported.changed.as_ref().zip(source.stage());
        ported.refusal = changed.and_then(|(changed, stage)| (self.compile)(stage, changed.text())?.err());
        rules::PORTED.iter().flat_map(|(rule, check)| findings(rule, label, check(&ported))).collect()
    }

    pub fn judge_program(&mut self, shaders: &[Attached], label: &str) -> Vec<Finding> {
        let ported: Vec<_> = shaders.iter().map(|it| self.port(it.source, it.label)).collect();
        rules::PORTED_PROGRAM.iter().flat_map(|(rule, check)| findings(rule, label, check(&ported))).collect()
    }

    fn port<'s>(&mut self, source: &'s Source, label: &'s str) -> Ported<'s>
    where
        'a: 's,
    {
        let target = self.target;
        let version = source.scan().version().unwrap_or(Version::default_for(target.api == Api::Es));
        let is_lacking = |name: &str| match name {
            "GL_FRAGMENT_PRECISION_HIGH" => target.has(Restriction::NoFragmentHighp),
            _ => self.extensions.contains(name) && !target.extensions.contains(name),
        };
        let changed = disguised(source.text(), is_lacking).zip(source.stage());
        let changed = changed.map(|(text, stage)| Source::from_text(stage, &text)).inspect(|changed| {
            self.macros.inform(changed, self.driver, |stage, text| Some((self.compile)(stage, text)?.is_ok()));
        });
        Ported { target, source, label, version, changed, refusal: None }
    }
}

fn findings(rule: &RuleInfo, label: &str, found: Vec<Explanation>) -> Vec<Finding> {
    found.into_iter().map(|it| it.into_finding(rule, &format!("{label}: "), String::new())).collect()
}
