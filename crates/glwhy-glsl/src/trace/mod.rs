//! Writes a copy of a shader that gives up the values of one invocation, and reads what it gives.
//!
//! Each place that reads an input or assigns is a *site*. When it runs, the copy adds its number and its value to a
//! row of `vec4` *slots*. A draw can return only one, so a uniform picks which: see [`protocol`].

mod decode;
mod harness;
mod instrument;
mod lookup;
mod path;
pub mod protocol;
mod site;
mod sources;
mod step;

pub use harness::Tracer;
pub use lookup::Lookup;
pub use step::{Origin, Step, StepKind};
