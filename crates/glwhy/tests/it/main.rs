//! The library on Mesa, and on a scripted driver where Mesa cannot show a path.
#![allow(clippy::undocumented_unsafe_blocks)]

mod capabilities;
mod debug_output;
mod errors;
mod filters;
#[cfg(unix)]
mod forks;
mod labels_and_groups;
mod own_callback;
mod scripted;
mod scripted_layer;
mod shaders;
#[cfg(windows)]
mod wgl;
mod wrapped;

use glwhy_gl::Gl;
use glwhy_gl::debug::Registration;
use glwhy_testkit::{Request, Window};

/// A current context, with plain GL beside the toolkit.
struct Real {
    window: Window,
    gl: Gl,
    toolkit: glwhy::Context,
}

fn real(request: Request) -> Real {
    let window = Window::new(request);
    let gl = unsafe { Gl::load(|name| window.get_proc_address(name.to_str().unwrap())) }.unwrap();
    let toolkit = unsafe { glwhy::Context::load(|name| window.get_proc_address(name)) }.unwrap();
    Real { window, gl, toolkit }
}

impl Real {
    fn raise_invalid_enum(&self) {
        unsafe { self.gl.Enable(0x1234) }
    }

    fn raise_invalid_value(&self) {
        unsafe { self.gl.LineWidth(-1.0) }
    }

    /// As Wine does, once a callback has been set.
    fn hides_callback(&self) -> bool {
        unsafe { self.gl.debug_callback() == Registration::Hidden }
    }

    #[track_caller]
    fn assert_no_gl_error(&self) {
        assert_eq!(unsafe { self.gl.GetError() }, 0);
    }
}

/// Mesa's variables for each kind of context that other drivers give.
mod mesa {
    pub type Variables = &'static [(&'static str, &'static str)];

    pub const ARB_ONLY: Variables = &[("MESA_GL_VERSION_OVERRIDE", "2.1"), ("MESA_EXTENSION_MAX_YEAR", "2011")];
    pub const OLD_WITHOUT_DEBUG: Variables =
        &[("MESA_GL_VERSION_OVERRIDE", "2.1"), ("MESA_EXTENSION_MAX_YEAR", "2008")];
    pub const LIKE_MACOS: Variables =
        &[("MESA_GL_VERSION_OVERRIDE", "4.1FC"), ("MESA_EXTENSION_OVERRIDE", "-GL_KHR_debug -GL_ARB_debug_output")];
    pub const ES_2: Variables = &[("MESA_GLES_VERSION_OVERRIDE", "2.0")];
    pub const THREADED: Variables = &[("mesa_glthread", "true")];
}
