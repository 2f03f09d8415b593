//! Repeats a draw where it does no harm, and reads pixels back.
//!
//! Everything here restores what it changes and deletes what it makes before it returns.

mod changes;
mod comparison;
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
mod uniform_value;

pub use changes::is_shared;
pub use comparison::Comparer;
pub use experiment::{Experiment, Repeat, obstacle_to_repeating, refusal, with_repeat};
pub use immediate::Recording;
pub use probe_context::{ProbeContext, Window};
pub use samples::SampleCounter;
pub use scratch::{UNTOUCHED, driver_paints};
