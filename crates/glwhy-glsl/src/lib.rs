//! Internal to glwhy: explains shader info logs, and understands the GLSL of a shader that compiled.
//!
//! Nothing here calls GL or touches a file. Success and failure always come from the caller, never from a log.
#![forbid(unsafe_code)]

mod accepted;
mod compile;
mod driver;
mod driver_macros;
mod environment;
mod explanation;
pub mod facts;
mod failure;
mod flow;
mod front;
mod interface;
mod language;
mod link;
mod log;
mod pasted;
mod place;
mod portability;
mod porter;
mod ports;
mod program;
mod renaming;
mod rewrite;
mod rules;
pub mod sanitize;
mod scan;
mod sealed;
pub mod self_check;
mod source;
mod stage;
#[cfg(test)]
mod tests;
pub mod trace;
mod tree;
mod understood;

pub use compile::diagnose_compile;
pub use driver::Driver;
pub use driver_macros::DriverMacros;
pub use language::Version;
pub use link::diagnose_link;
pub use log::{Entry, Log, bare_log, parse_log};
pub use pasted::{compile_without_source, explain_pasted, link_without_sources};
pub use porter::{Compile, Porter};
pub use program::{Attached, Compilation, Link};
pub use rules::{Blame, RULES};
pub use scan::{Block, Declaration, Directive, Function, Qualifiers, Scan, Token, TokenKind, tokenize};
pub use sealed::Sealed;
pub use source::{FileSpan, Source, SourceString, sign_of_utf16};
pub use stage::ShaderStage;
