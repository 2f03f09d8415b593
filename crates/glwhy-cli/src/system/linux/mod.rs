//! Linux.

pub mod contexts;
pub mod files;
pub mod streams;
