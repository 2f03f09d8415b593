//! Repeats a draw where it does no harm, and reads pixels back.
//!
//! Everything here restores what it changes before it returns, and deletes what it makes, but for a [`GuardedProgram`]
//! and what a [`kept`] frame holds.

mod changes;
mod comparison;
mod experiment;
mod feedback;
mod footprint;
mod guarded;
mod immediate;
pub mod kept;
mod own_buffer;
mod own_program;
mod picture;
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
pub use experiment::{Experiment, Repeat, obstacle_to_repeating, refusal, state_refusal, with_repeat};
pub use guarded::{Faulty, Guarded, GuardedDispatch, GuardedDraw, GuardedProgram, Repeats, Results};
pub use immediate::{Recording, as_points};
pub use picture::{picture, picture_within};
pub use probe_context::{ProbeContext, Window, is_workable};
pub use samples::SampleCounter;
pub use scratch::UNTOUCHED;
