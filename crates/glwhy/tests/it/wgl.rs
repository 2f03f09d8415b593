//! Loaders that behave as `wglGetProcAddress` does.

use glwhy_gl::Gl;
use glwhy_gl::consts::*;
use glwhy_testkit::{Window, alone, wgl_get_proc_address};
use std::ffi::c_void;

fn failing_with(failure: isize) -> impl FnMut(&str) -> *const c_void {
    move |name| Some(wgl_get_proc_address(name)).filter(|it| !it.is_null()).unwrap_or(failure as *const c_void)
}

#[test]
fn the_library_finds_opengl_1_1_by_itself() {
    for failure in [0, 1, 2, 3, -1] {
        alone(&[("FAILURE", &failure.to_string())], || {
            let _window = Window::core();
            unsafe { glwhy::Context::load(failing_with(failure)) }.unwrap();
            let mut loader = unsafe { glwhy::wrap_loader(failing_with(failure)) };
            assert_eq!(loader("glNoSuchFunction") as isize, failure);
            let gl = unsafe { Gl::load(|name| loader(name.to_str().unwrap())) }.unwrap();
            let ((), line) = (unsafe { gl.Enable(GL_TRIANGLES) }, line!());
            assert_eq!(unsafe { gl.GetError() }, GL_INVALID_ENUM);
            let findings = glwhy::finish();
            assert_eq!(findings[0].location(), Some(("tests/it/wgl.rs", line)), "{findings}");
        });
    }
}

#[test]
fn switched_off_it_gives_the_same_functions() {
    alone(&[("GLWHY", "off")], || {
        let window = Window::core();
        assert_eq!(unsafe { glwhy::wrap_loader(failing_with(0)) }("glClear"), window.get_proc_address("glClear"));
    });
}
