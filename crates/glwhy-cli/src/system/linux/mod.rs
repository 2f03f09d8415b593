//! Linux.

pub mod contexts;
mod debugger;
pub mod endings;
pub mod family;
pub mod files;
mod inherited;
pub mod launch;
mod library;
pub mod obstacles;
pub mod processes;
mod procfs;
pub mod signals;
pub mod streams;
mod witness;
