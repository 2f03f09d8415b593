//! The causes of shader failures, one rule a file.
//!
//! The first rule of a list that recognises a complaint explains it, so the more telling rules come first.

use crate::accepted::Accepted;
use crate::explanation::Explanation;
use crate::failure::{Delivered, Failure};
use crate::portability::Ported;
use crate::program::{Link, Program};
use glwhy_report::RuleInfo;

/// Rules with their checks.
type List<Check> = &'static [(&'static RuleInfo, Check)];
type DeliveryCheck = fn(&Delivered) -> Option<Explanation>;
type CompileCheck = fn(&Failure) -> Option<Explanation>;
type LinkCheck = fn(&Program) -> Option<Explanation>;
type AcceptedCheck = fn(&Accepted) -> Vec<Explanation>;
type LinkedCheck = fn(&Link) -> Option<Explanation>;
type PortedCheck = fn(&Ported) -> Vec<Explanation>;
type PortedProgramCheck = fn(&[Ported]) -> Vec<Explanation>;

macro_rules! rules {
    (general: [$($general:ident,)*] $($(#[$doc:meta])* $list:ident: $check:ty = [$($rule:ident,)*])*) => {
        /// Every rule that this crate reports.
        pub static RULES: &[RuleInfo] = &[$($general::RULE,)* $($($rule::RULE,)*)*];
        $($(#[$doc])* pub(crate) static $list: List<$check> = &[$((&$rule::RULE, $rule::check),)*];)*
    };
}

rules! {
    general: [compile_error, compile_warning, link_error, link_warning,]
    /// How the text reached the driver. These explain a failed compile, or a link that finds no `main`.
    DELIVERY: DeliveryCheck = [
        empty_source,
        source_is_path,
        wrong_encoding,
        byte_order_mark,
        source_not_text,
        source_cut_short,
        nul_in_source,
        lines_run_together,
        trailing_garbage,
        invalid_character,
    ]
    /// One error of a failed compile.
    COMPILE: CompileCheck = [
        version_not_first,
        version_malformed,
        version_unsupported,
        include_directive,
        wrong_stage,
        version_missing,
        feature_removed,
        reserved_word,
        version_too_old,
        missing_precision,
        unknown_member,
        misspelt_name,
        undeclared_name,
        missing_semicolon,
        unbalanced_bracket,
        int_for_float,
        type_mismatch,
        read_only_assigned,
    ]
    /// What the text of a shader that compiled shows. All of these run.
    ACCEPTED: AcceptedCheck = [
        never_assigned,
        out_parameter_unset,
        output_unset,
        missing_return,
        index_out_of_range,
        division_gives_zero,
        inputs_share_location,
    ]
    /// A failed link.
    LINK: LinkCheck = [
        not_compiled,
        stage_attached_twice,
        missing_stage,
        missing_main,
        versions_differ,
        position_not_written,
        uniform_conflict,
        interface_mismatch,
        input_unmatched,
        missing_layout,
        location_overlap,
        unknown_capture,
        over_limit,
    ]
    /// A link that succeeded, but should not be relied on. All of these run.
    LINKED: LinkedCheck = [input_undefined, sprite_without_size,]
    /// A shader that compiled here, on a target. All of these run.
    PORTED: PortedCheck = [version_not_on_target, feature_not_on_target,]
    /// The same for a program.
    PORTED_PROGRAM: PortedProgramCheck = [past_target_limit,]
}

mod byte_order_mark;
pub(crate) mod compile_error;
pub(crate) mod compile_warning;
mod division_gives_zero;
mod empty_source;
mod feature_not_on_target;
mod feature_removed;
mod include_directive;
mod index_out_of_range;
mod input_undefined;
mod input_unmatched;
mod inputs_share_location;
mod int_for_float;
mod interface_mismatch;
mod invalid_character;
mod lines_run_together;
pub(crate) mod link_error;
pub(crate) mod link_warning;
mod location_overlap;
mod missing_layout;
mod missing_main;
mod missing_precision;
mod missing_return;
mod missing_semicolon;
mod missing_stage;
mod misspelt_name;
mod never_assigned;
mod not_compiled;
mod nul_in_source;
mod out_parameter_unset;
mod output_unset;
mod over_limit;
mod past_target_limit;
mod position_not_written;
mod read_only_assigned;
mod reserved_word;
mod source_cut_short;
mod source_is_path;
mod source_not_text;
mod sprite_without_size;
mod stage_attached_twice;
#[cfg(test)]
mod tests;
mod trailing_garbage;
mod type_mismatch;
mod unbalanced_bracket;
mod undeclared_name;
mod uniform_conflict;
mod unknown_capture;
mod unknown_member;
mod version_malformed;
mod version_missing;
mod version_not_first;
mod version_not_on_target;
mod version_too_old;
mod version_unsupported;
mod versions_differ;
mod wrong_encoding;
mod wrong_stage;

/// Which of the program's earlier calls a rule's cause lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// None: it lies in the GLSL.
    Code,
    /// `glShaderSource`.
    Delivery,
    /// `glShaderSource` or `glCreateShader`, which disagree on the stage.
    Stage,
    /// A call that should have followed `glCreateShader`.
    Attachment,
    /// The one that asked for a context which the target would not grant, if there was one.
    Context,
}

impl Blame {
    pub fn of(rule: &str) -> Self {
        match rule {
            _ if DELIVERY.iter().any(|(info, _)| info.name == rule) || rule == missing_main::RULE.name => {
                Self::Delivery
            }
            _ if [wrong_stage::RULE.name, stage_attached_twice::RULE.name].contains(&rule) => Self::Stage,
            _ if [not_compiled::RULE.name, missing_stage::RULE.name].contains(&rule) => Self::Attachment,
            _ if rule == version_not_on_target::RULE.name => Self::Context,
            _ => Self::Code,
        }
    }
}

/// What the rules' files need.
mod prelude {
    pub(crate) use crate::ShaderStage;
    pub(crate) use crate::accepted::{Accepted, first_few};
    pub(crate) use crate::explanation::{Explanation, counted, excerpt, listed};
    pub(crate) use crate::failure::{Delivered, Failure};
    pub(crate) use crate::language::Version;
    pub(crate) use crate::portability::Ported;
    pub(crate) use crate::program::{Link, Program, Unit};
    pub(crate) use crate::scan::{Declaration, Scan, Token, TokenKind};
    pub(crate) use glwhy_report::{RuleInfo, rule_info};
}
