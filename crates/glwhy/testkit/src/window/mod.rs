//! A real context, from this system's window system.

mod request;
#[cfg_attr(unix, path = "egl.rs")]
#[cfg_attr(windows, path = "wgl.rs")]
mod system;

pub use request::Request;
pub use system::*;
