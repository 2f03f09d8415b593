//! For the library's tests: real contexts with nothing on the screen, and a scripted driver.

pub mod fake;
mod process;
mod window;

pub use process::{alone, alone_output};
pub use window::*;

/// A window, glow and the toolkit, for the examples in the documentation.
#[macro_export]
macro_rules! doc_context {
    () => {{
        let window = $crate::Window::core();
        let gl = unsafe { glow::Context::from_loader_function(|name| window.get_proc_address(name)) };
        let toolkit = unsafe { glwhy::Context::load(|name| window.get_proc_address(name)) }.unwrap();
        (window, gl, toolkit)
    }};
}
