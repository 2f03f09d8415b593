//! What every other folder builds on. Outside `entry`, only `system` differs by platform.

pub mod call;
pub mod floats;
pub mod guard;
pub mod host;
pub mod locks;
pub mod memory;
pub mod name_map;
pub mod other_apis;
pub mod query_output;
pub mod reentry;
pub mod sealing;
pub mod sites;
pub mod stack;
pub mod static_tls;
pub mod system;
