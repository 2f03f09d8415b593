//! A debug callback that the program sets without the library's seeing. Wine does not tell which one a context has.

use crate::{Real, real};
use glow::HasContext;
use glwhy::Error;
use glwhy::debug::{Delivery, Filter};
use glwhy_gl::consts::*;
use glwhy_testkit::{Request, alone};
use std::cell::RefCell;
use std::ffi::{c_char, c_void};

thread_local!(static HEARD: RefCell<Vec<(usize, u32)>> = const { RefCell::new(Vec::new()) });

/// What the callback hears of one error.
const ERROR: (usize, u32) = (5, GL_DEBUG_TYPE_ERROR);

fn set_callback(real: &Real) {
    extern "system" fn callback(_: u32, ty: u32, _: u32, _: u32, _: i32, _: *const c_char, user: *mut c_void) {
        HEARD.with_borrow_mut(|heard| heard.push((user.addr(), ty)));
    }
    unsafe {
        real.gl.Enable(GL_DEBUG_OUTPUT);
        real.gl.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        real.gl.DebugMessageCallback(callback as *const c_void, ERROR.0 as *const c_void);
    }
}

fn wrapped(real: &Real) -> glow::Context {
    unsafe { glow::Context::from_loader_function(glwhy::wrap_loader(|name| real.window.get_proc_address(name))) }
}

/// Each is explained by asking the driver, and at a new line the layer checks whose callback the driver has.
fn make_two_mistakes(gl: &glow::Context) {
    unsafe { gl.enable(glow::TRIANGLES) };
    unsafe { gl.tex_parameter_i32(glow::TRIANGLES, glow::TEXTURE_MIN_FILTER, 0) };
}

#[test]
fn one_from_before_the_layer_hears_the_programs_errors_and_no_others() {
    alone(&[], || {
        // Later contexts may get the handles or the memory of earlier ones.
        for round in 1..=3 {
            let real = real(Request::Core);
            set_callback(&real);
            make_two_mistakes(&wrapped(&real));
            assert_eq!(HEARD.take(), [ERROR; 2]);
            assert_eq!(glwhy::finish().iter().map(glwhy::Finding::count).collect::<Vec<_>>(), [round; 2]);
        }
    });
}

#[test]
fn one_that_displaces_the_layers_is_kept_and_mistakes_are_still_found() {
    alone(&[], || {
        let real = real(Request::Core);
        let gl = wrapped(&real);
        set_callback(&real);
        make_two_mistakes(&gl);
        assert_eq!((HEARD.take(), glwhy::finish().len()), (vec![ERROR; 2], 2));
    });
}

#[test]
fn a_listener_puts_it_back_or_does_not_take_its_place() {
    let real = real(Request::Core);
    set_callback(&real);
    let refusal = real.toolkit.listen(Delivery::Synchronous, Filter::all(), |_| {}).err();
    assert_eq!(refusal, real.hides_callback().then_some(Error::HiddenCallback));
    real.raise_invalid_enum();
    assert_eq!(HEARD.take(), [ERROR]);
}

#[test]
fn one_that_displaces_a_listener_outlasts_it() {
    let real = real(Request::Core);
    unsafe { real.gl.Enable(GL_DEBUG_OUTPUT) };
    let listener = real.toolkit.listen(Delivery::Synchronous, Filter::all(), |_| {}).unwrap();
    set_callback(&real);
    drop(listener);
    real.raise_invalid_enum();
    assert_eq!(HEARD.take(), [ERROR]);
}
