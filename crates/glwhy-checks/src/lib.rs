//! The rules, and the read-only view of GL that they see.
//!
//! Rules make no GL call. They read present state through [`Driver`], which the layer answers, and the past through
//! [`history`], which the layer records.
//!
//! Internal to glwhy: this crate's API may change in any release. Use the `glwhy` crate.
#![forbid(unsafe_code)]

#[macro_use]
mod rule;

mod awaited;
mod call;
mod diagnosis;
mod driver;
pub mod evidence;
pub mod frame;
pub mod history;
mod names;
pub mod rules;
pub mod state;
mod target;
mod view;
pub mod words;

pub use awaited::Awaited;
pub use call::{Call, Past};
pub use diagnosis::{Diagnosis, Subject};
pub use driver::{Answer, Driver, Foreign, Interface, Scope, Variable};
pub use rule::{Check, Rule};
pub use target::{CONTEXT_TOPIC, Target, api_of};
pub use view::{Draw, Failure, Success, View};

/// Every rule, in the order in which they are tried.
pub fn all_rules() -> impl Iterator<Item = &'static Rule> {
    rules::AREAS.iter().flat_map(|area| area.iter().copied())
}

/// The name and manual page of every rule.
pub fn rules() -> impl Iterator<Item = &'static glwhy_report::RuleInfo> {
    all_rules().map(|rule| &rule.info)
}
