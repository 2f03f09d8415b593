//! Finds where a program's result may be undefined, and writes a copy that shows whether it is.
//!
//! Each such place is a *site*. In the copy, a guard at each site tests the operands, since a compiler may fold away a
//! test of the result. Uniforms tell the copy what to report, and at which sites to replace the result: see
//! [`protocol`]. If two replacements give two pictures, the undefined value reaches an output.

mod describe;
mod fault;
mod guards;
mod halves;
mod harness;
mod inputs;
mod outputs;
mod plan;
pub mod protocol;
mod ranges;
mod rewrite;
mod sites;
#[cfg(test)]
mod tests;
mod unknowns;

pub use describe::Description;
pub use fault::Fault;
pub use inputs::{Input, InputKind};
pub use outputs::{Output, OutputKind};
pub use plan::{Plan, Platform, Site, has_sites};
pub use rewrite::Options;
