//! Runs the rules.

use crate::base::guard::PanicGuard;
use glwhy_checks::{Check, Rule};
use std::sync::LazyLock;

/// Every check, in order, with its rule and a guard of its own.
static CHECKS: LazyLock<Vec<(&Rule, &Check, PanicGuard)>> = LazyLock::new(|| {
    let of_rule =
        |rule: &'static Rule| rule.checks.iter().map(move |check| (rule, check, PanicGuard::new(rule.info.name)));
    glwhy_checks::all_rules().flat_map(of_rule).collect()
});

/// What `apply` makes of each check, with its rule. It is lazy: a check runs only when its result is asked for.
pub fn run<T>(apply: impl Fn(&'static Check) -> Option<T>) -> impl Iterator<Item = (&'static Rule, T)> {
    CHECKS.iter().filter_map(move |(rule, check, guard)| Some((*rule, guard.run(|| apply(check))??)))
}

pub fn any(is_meant: impl Fn(&Check) -> bool) -> bool {
    CHECKS.iter().any(|(_, check, _)| is_meant(check))
}
