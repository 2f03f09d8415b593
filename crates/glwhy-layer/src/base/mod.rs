//! What every other folder builds on. Outside `entry`, only this one differs by platform.

pub mod call;
mod float_traps;
pub mod floats;
pub mod guard;
pub mod host;
pub mod locks;
pub mod memory;
pub mod name_map;
pub mod other_apis;
pub mod reentry;
pub mod sealing;
pub mod sites;
pub mod stack;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
pub mod static_tls;
