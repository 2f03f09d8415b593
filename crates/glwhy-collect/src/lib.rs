//! Turns the layer's events into folded findings with source lines.
//!
//! Give a [`Collector`] each event as it arrives and show what it hands back. At the end, show what
//! [`Collector::release_held`] hands back and take the whole list from [`Collector::findings`].
//!
//! Internal to glwhy: this crate's API may change in any release. Use the `glwhy` crate.

mod answers;
pub mod causes;
mod collector;
mod death;
mod fold;
mod mistakes;
mod ownership;
mod paths;
mod places;
mod resolve;
mod shader_files;
mod sighting;
mod source;
mod stacks;
mod third_party;

pub use answers::Answered;
pub use collector::{Collector, ProcessKey};
pub use death::Death;
#[cfg(feature = "files")]
pub use resolve::files::FileResolver;
#[cfg(feature = "in-process")]
pub use resolve::in_process::InProcessResolver;
pub use resolve::{Module, Resolver};

/// The rules that the collector itself reports.
pub const RULES: &[glwhy_report::RuleInfo] = &[death::RULE];
