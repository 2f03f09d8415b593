//! Internal to glwhy: parses shader info logs, places their entries on the source, and names the cause.
//!
//! Nothing here calls GL or touches a file. Success and failure always come from the caller, never from a log.
#![forbid(unsafe_code)]

mod answers;
mod compile;
mod explanation;
mod interface;
mod language;
mod link;
mod log;
mod pasted;
mod place;
mod rules;
mod scan;
mod source;
mod stage;
#[cfg(test)]
mod tests;

pub use compile::{Driver, diagnose_compile};
pub use link::{Attached, Compilation, Link, diagnose_link};
pub use log::{Entry, Log, parse_log, without_prefixes};
pub use pasted::{compile_without_source, explain_pasted, link_without_sources};
pub use rules::{Blame, RULES};
pub use scan::{Block, Declaration, Directive, Function, Qualifiers, Scan, Token, TokenKind, Version, tokenize};
pub use source::{FileSpan, Source, SourceString, sign_of_utf16};
pub use stage::ShaderStage;
