//! Repeats a draw where it does no harm, and reads pixels back.
//!
//! Everything here restores what it changes and deletes what it makes before it returns.

mod experiment;
mod feedback;
mod footprint;
mod immediate;
mod point_readback;
mod probe_context;
mod program_copy;
mod reader;
mod samples;
mod scratch;
mod undo;

pub use experiment::{Experiment, refusal};
pub use immediate::Recording;
pub use probe_context::ProbeContext;
pub use samples::SampleCounter;
pub use scratch::{UNTOUCHED, driver_paints};
pub use undo::Undo;
