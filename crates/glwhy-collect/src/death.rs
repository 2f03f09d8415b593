//! The finding for a process that died inside a GL call.

use glwhy_report::{Finding, RuleInfo, SiteId, rule_info};

pub const RULE: RuleInfo = rule_info! {
    /// The program crashed while the driver was running one of its GL calls.
    ///
    /// A driver trusts the pointers that it is given. It crashes on an array that is shorter than the call says, on
    /// memory that was freed, and on an offset that it takes for an address because no buffer is bound. If glwhy found
    /// a mistake at the same call, the finding names it as the cause.
    ///
    /// glwhy knows that the call was under way, but not which thread crashed. In a program with several threads, a
    /// debugger tells.
    ///
    /// ## Fix
    /// Check each pointer, size and count that the call uses. For a draw, those include the ones given earlier to
    /// `glVertexAttribPointer`.
    "crash-in-gl-call": Error
};

/// A call that was under way when its process crashed.
#[derive(Clone, Copy, Debug)]
pub struct Death<'a> {
    pub function: &'a str,
    pub site: SiteId,
    /// The signal's name.
    pub signal: &'a str,
    /// The frame that was being drawn, counted from 1.
    pub frame: u64,
}

/// The finding without its place. `cause` is an earlier finding about the same call.
pub fn finding(death: &Death, cause: Option<&Finding>) -> Finding {
    let Death { function, signal, .. } = death;
    let general_help =
        "check each pointer, size and count that this call uses; the driver reads and writes them unchecked";
    Finding {
        rule: RULE.name.into(),
        severity: RULE.severity,
        message: format!("the program died of {signal} inside {function}"),
        label: Some("this call never returned".into()),
        function: Some((*function).into()),
        frame: Some(death.frame),
        notes: cause.iter().map(|cause| format!("the likely cause is [{}]: {}", cause.rule, cause.message)).collect(),
        help: cause.and_then(|cause| cause.help.clone()).or_else(|| Some(general_help.into())),
        ..Finding::default()
    }
}
