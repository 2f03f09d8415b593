//! Tells the author of an OpenGL program what is wrong, at which line, and why.
//!
//! # One line for everything
//!
//! [`wrap_loader`] puts glwhy's layer between the program and the driver. Each mistake is then reported once, with its
//! source line and its cause, to standard error or [elsewhere](Output). A [`Capture`] lets a test assert that there are
//! none.
//!
//! ```
//! # let window = glwhy_testkit::Window::core();
//! let gl = unsafe { glow::Context::from_loader_function(glwhy::wrap_loader(|name| window.get_proc_address(name))) };
//! ```
//!
//! # The toolkit
//!
//! A [`Context`] gives the plain pieces to programs that want no layer: [capabilities](Context::capabilities), the
//! [error queue](Context::check), [reset status](Context::reset_status), [debug output](debug),
//! [labels](Context::set_label), [groups](Context::group), [info logs](Context::info_log) and a checked
//! [compile](Context::compile) and [link](Context::link).
//!
//! # Platforms
//!
//! The tests run on Mesa: on Linux, and for Windows under Wine. For macOS the crate is only type-checked.
#![warn(missing_docs)]

mod capabilities;
mod context;
pub mod debug;
mod error;
mod error_queue;
mod finding;
mod group;
mod info_log;
mod label;
mod object;
mod reset;
mod shader;
#[cfg_attr(unix, path = "system/unix.rs")]
#[cfg_attr(windows, path = "system/windows.rs")]
mod system;
mod watch;
mod window_system;

pub use capabilities::{Capabilities, Feature, Limits, Profile};
pub use context::Context;
pub use error::{Error, Result};
pub use error_queue::{Checked, Errors, Region};
pub use finding::{Finding, Findings, Severity};
pub use glwhy_gl::error::{Aftermath, ErrorCode};
pub use group::Group;
pub use info_log::Status;
pub use object::Object;
pub use reset::ResetStatus;
pub use watch::{Capture, Output, destroying_context, end_frame, finish, set_enabled, set_output, switched_context};
pub use watch::{wrap_loader, wrap_loader_cstr};

// No lock here guards data that a panic could leave half changed.
use glwhy_layer::fork::lock;
