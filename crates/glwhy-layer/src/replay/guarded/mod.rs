//! Runs a draw or a dispatch with the guarded copy of its program: see [`glwhy_glsl::sanitize`].

mod dispatch;
mod draw;
mod memory;
mod outputs;
mod program;
mod revived;
mod vertices;

pub use dispatch::GuardedDispatch;
pub use draw::{GuardedDraw, Repeats};
pub use program::GuardedProgram;

use glwhy_checks::evidence::{Invocation, Rgba};
use glwhy_glsl::ShaderStage;
use glwhy_glsl::sanitize::Site;
use glwhy_glsl::sanitize::protocol::Controls;

/// The invocations whose first fault is at one site.
pub struct Faulty {
    pub site: u32,
    /// By pixel, for fragments.
    pub pixels: Option<Vec<bool>>,
}

/// What one run leaves in one output, and in memory.
#[derive(Default)]
pub struct Results {
    /// Empty for a dispatch.
    pub pixels: Vec<Rgba>,
    /// Of the words in any order, since invocations may append to a list in any.
    pub digest: u64,
    pub not_finite: u64,
}

/// One invocation with a fault, and how many there are.
pub struct Sample {
    pub invocation: Invocation,
    pub operands: Vec<f32>,
    /// Where the results do not show it.
    pub count: Option<u64>,
}

/// Each method runs the call again, and gives `None` if the driver refuses that.
pub trait Guarded {
    /// False only if no site above `after` has a fault that could show. It is the cheapest question.
    fn may_have_fault(&self, after: u32) -> Option<bool>;

    /// The lowest site above `after` at which some invocation of a stage has a fault.
    fn first_fault(&self, stage: ShaderStage, after: u32) -> Option<Option<Faulty>>;

    /// What to call each output that is used.
    fn outputs(&self) -> Vec<String>;

    /// `is_unset` leaves out channels that programs often do not bother to set.
    fn results(&self, controls: Controls, output: usize, is_unset: bool) -> Option<Results>;

    /// `pixel` is the index of one that the fault changes, if it changes any.
    fn sample(&self, site: &Site, pixel: Option<usize>) -> Option<Sample>;

    /// How often the call has been run.
    fn runs(&self) -> u64;
}
