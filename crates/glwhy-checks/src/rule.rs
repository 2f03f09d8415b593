//! What a rule is, and when it runs.

use crate::evidence::{Explanation, Probed, Undefined};
use crate::{Call, Diagnosis, Draw, Failure, Success, Target, View};
use glwhy_gl::Family;
use glwhy_report::RuleInfo;

pub struct Rule {
    pub info: RuleInfo,
    pub checks: &'static [Check],
}

pub enum Check {
    /// Explains a call of these families (any, if none is listed) that raised one of these errors. The first rule
    /// that gives a diagnosis wins.
    OnFailure(&'static [Family], &'static [u32], fn(&Failure) -> Option<Diagnosis>),
    /// Looks at a call of these families that raised no error. History does not yet include the call.
    ///
    /// It sees each allocation, each transfer whose arguments are new to its call site, and each call with a NaN. Of
    /// other calls it sees the first few from each call site, then ever fewer.
    OnSuccess(&'static [Family], fn(&Success) -> Option<Diagnosis>),
    /// Looks at a call of these families before the driver runs it, as often as `OnSuccess`. It is for what may crash
    /// the program, and serves no draw, shader or debug function. What it finds is dropped if the call raises an error.
    BeforeCall(&'static [Family], fn(&View, &Call) -> Option<Diagnosis>),
    /// Looks at a draw before the driver runs it: each whose inputs are of a kind that is new to its call site, and
    /// ever fewer of the rest. What it finds is dropped if the draw then raises an error.
    ///
    /// A warning is only a note until an experiment shows pixels at stake: see [`Diagnosis::tried`].
    OnDraw(fn(&Draw) -> Option<Diagnosis>),
    /// As `OnDraw`, for a compute dispatch.
    OnDispatch(fn(&Draw) -> Option<Diagnosis>),
    /// Explains a draw that the layer has experimented on. The first rule that gives an explanation wins, and the
    /// frame decides whether it is reported.
    OnProbe(fn(&Probed) -> Option<Explanation>),
    /// Explains a shader's result that the layer has shown to be undefined, and to reach an output. The first rule that
    /// gives a diagnosis wins.
    OnUndefined(fn(&Undefined) -> Option<Diagnosis>),
    /// With a target: looks at a call that raised no error, if its enumerants are new to its call site. The test picks
    /// the families whose other arguments and bound object count too. The first rule that gives a diagnosis wins.
    OnTargetCall(fn(Family) -> bool, fn(&Success, &Target) -> Option<Diagnosis>),
    /// With a target: looks at a draw or dispatch whose inputs are of a kind that is new to its call site.
    OnTargetDraw(fn(&Draw, &Target) -> Vec<Diagnosis>),
    /// Looks at the end of the first few frames, then of ever fewer. A diagnosis needs [`Diagnosis::at`].
    OnFrame(fn(&View) -> Vec<Diagnosis>),
    /// Looks at history when a context is destroyed. The driver answers nothing by then.
    OnDestroy(fn(&View) -> Vec<Diagnosis>),
}

/// Defines this file's `RULE` from its manual page, name, severity and checks. The layer reports one that has no check.
///
/// The page's `diff` examples are the rule's tests: see `docs/architecture.md`.
macro_rules! rule {
    ($(#[doc = $doc:literal])+ $name:literal: $severity:ident $(, $check:expr)* $(,)?) => {
        pub static RULE: $crate::Rule = $crate::Rule {
            info: glwhy_report::RuleInfo {
                name: $name,
                severity: glwhy_report::Severity::$severity,
                doc: concat!($($doc, "\n"),+),
            },
            checks: &[$($check),*],
        };
    };
}

/// Declares an area's rule files, in the order in which they are tried.
macro_rules! rules {
    ($($file:ident,)*) => {
        $(pub mod $file;)*
        pub(super) static RULES: &[&$crate::Rule] = &[$(&$file::RULE),*];
    };
}
