//! The path of a call, the threads and the contexts. Only this puts the analyses in order.

mod context;
pub mod contexts;
pub mod fast_path;
pub mod frames;
mod no_context;
pub mod path;
pub mod plan;
mod registry;
mod thread;

pub use registry::REGISTRY;
pub use thread::COUNTERS_IN_USE;
