//! Findings, rule descriptions and their written forms.
//!
//! Internal to glwhy: this crate's API may change in any release. Use the `glwhy` crate.
#![forbid(unsafe_code)]

pub mod capture;
mod finding;
mod location;
mod number;
mod picture;
pub mod pixel;
mod place;
mod report;
mod rule;
mod shorten;
#[cfg(feature = "text")]
pub mod text;

pub use finding::{DrawInput, Finding, FollowOn, Occurrence, Severity, ShaderLine, Signature, Stage, Verdict};
pub use location::{Frame, Location, Related, SiteId};
pub use number::{Number, number_text, numbers, numbers_text, value_text, vector_text};
pub use picture::{ImageId, Picture};
pub use place::Place;
pub use report::{ContextInfo, Exit, Loss, REPORT_VERSION, Report};
pub use rule::RuleInfo;
pub use shorten::{file_name, short_list};
