//! The causes of shader failures, one rule a file.
//!
//! Rules run only once the driver has complained, and the first that recognises the complaint explains it. So within
//! each list, a rule about how the source reached the driver comes before one about what the source says.

use crate::compile::Failure;
use crate::explanation::Explanation;
use crate::link::Program;
use glwhy_report::RuleInfo;

type CompileCheck = fn(&Failure) -> Option<Explanation>;
type LinkCheck = fn(&Program) -> Option<Explanation>;

macro_rules! rules {
    (general: [$($general:ident,)*] compile: [$($compile:ident,)*] warning: [$($warning:ident,)*] link: [$($link:ident,)*]) => {
        /// Every rule that this crate reports.
        pub static RULES: &[RuleInfo] = &[$($general::RULE,)* $($compile::RULE,)* $($warning::RULE,)* $($link::RULE,)*];
        pub(crate) static COMPILE: &[(&RuleInfo, CompileCheck)] = &[$((&$compile::RULE, $compile::check),)*];
        pub(crate) static WARNING: &[(&RuleInfo, CompileCheck)] = &[$((&$warning::RULE, $warning::check),)*];
        pub(crate) static LINK: &[(&RuleInfo, LinkCheck)] = &[$((&$link::RULE, $link::check),)*];
        $(pub(crate) mod $general;)* $(mod $compile;)* $(mod $warning;)* $(mod $link;)*
    };
}

rules! {
    general: [
        compile_error,
        compile_warning,
        link_error,
        link_warning,
    ]
    compile: []
    warning: []
    link: []
}

/// What every rule's file needs.
mod prelude {
    pub(crate) use crate::compile::Failure;
    pub(crate) use crate::explanation::Explanation;
    pub(crate) use crate::link::Program;
    pub(crate) use glwhy_report::{RuleInfo, rule_info};
}
