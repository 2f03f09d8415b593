//! The layer on drivers that behave as Mesa never does.

use glwhy_gl::Gl;
use glwhy_gl::consts::*;
use glwhy_testkit::{alone, alone_output, fake};
use std::ffi::CStr;

fn wrapped(
    version: &'static CStr,
    extensions: &[&'static CStr],
    suffix: &'static str,
    script: fn(&mut fake::Driver),
) -> Gl {
    fake::start(version, extensions, suffix);
    fake::with(script);
    unsafe { Gl::load(glwhy::wrap_loader_cstr(|name| fake::get_proc_address(name.to_str().unwrap()))) }.unwrap()
}

/// With no debug output, so the layer polls.
fn polled(script: fn(&mut fake::Driver)) -> Gl {
    wrapped(c"3.3.0", &[], "", script)
}

fn read_errors(gl: &Gl) -> Vec<u32> {
    unsafe { gl.drain_errors() }.map(|code| code.0).collect()
}

fn gl_errors_found() -> Vec<String> {
    glwhy::finish().iter().filter_map(|finding| finding.gl_error().map(str::to_owned)).collect()
}

#[test]
fn the_program_reads_every_flag_that_the_layer_drained() {
    let script: fn(&mut fake::Driver) = |driver| driver.extra_flags = vec![GL_INVALID_VALUE, GL_OUT_OF_MEMORY];
    for (name, version) in [("poll", c"3.3.0"), ("callback", c"4.6.0")] {
        alone(&[("STRATEGY", name)], || {
            let gl = wrapped(version, &[], "", script);
            unsafe { gl.Enable(fake::BAD_ENUM) };
            assert_eq!(read_errors(&gl), [GL_INVALID_ENUM, GL_INVALID_VALUE, GL_OUT_OF_MEMORY]);
            assert!(gl_errors_found().contains(&"GL_INVALID_ENUM".into()));
        });
    }
}

#[test]
fn an_endless_queue_blames_no_call_and_stays_endless_for_the_program() {
    let said = alone_output(&[], || {
        let gl = polled(|_| {});
        fake::with(|driver| driver.endless_error = GL_INVALID_OPERATION);
        (0..100).for_each(|_| unsafe { gl.Enable(GL_BLEND) });
        assert!(fake::with(|driver| driver.enabled.contains(&GL_BLEND)));
        assert_eq!(read_errors(&gl), [GL_INVALID_OPERATION; 16]);
        glwhy::finish().assert_clean();
    });
    said.inspect(|said| assert_eq!(said.matches("glGetError never returned GL_NO_ERROR").count(), 1, "{said}"));
}

#[test]
fn a_lost_context_is_one_finding_and_the_program_still_learns_of_it() {
    alone(&[], || {
        let gl = wrapped(c"3.3.0", &[c"GL_ARB_robustness"], "ARB", |_| {});
        fake::with(|driver| (driver.is_lost, driver.reset_statuses) = (true, [GL_GUILTY_CONTEXT_RESET].into()));
        unsafe {
            gl.Enable(GL_BLEND);
            gl.Disable(GL_BLEND);
            gl.Flush();
            assert_eq!(read_errors(&gl), [GL_CONTEXT_LOST]);
            assert_eq!([gl.GetGraphicsResetStatus(), gl.GetGraphicsResetStatus()], [GL_GUILTY_CONTEXT_RESET, 0]);
        }
        assert_eq!(gl_errors_found(), ["GL_CONTEXT_LOST"]);
    });
}

#[test]
fn errors_are_heard_where_callbacks_never_come() {
    alone(&[], || {
        let gl = wrapped(c"4.6.0", &[], "", |driver| driver.ignores_callback = true);
        unsafe { gl.Enable(fake::BAD_ENUM) };
        assert_eq!(read_errors(&gl), [GL_INVALID_ENUM]);
        let findings = glwhy::finish();
        assert!(findings.len() == 1 && findings[0].to_json().contains("scripted refusal"), "{findings}");
    });
}

#[test]
fn the_layer_calls_only_the_suffix_that_the_context_has() {
    let cases: [(_, &[_], _); 3] = [
        (c"3.3.0", &[c"GL_ARB_debug_output"], "ARB"),
        (c"OpenGL ES 3.0", &[c"GL_KHR_debug"], "KHR"),
        (c"OpenGL ES 3.0", &[], "none"),
    ];
    for (version, extensions, suffix) in cases {
        alone(&[("SUFFIX", suffix)], || {
            let gl = wrapped(version, extensions, suffix, |_| {});
            assert!(read_errors(&gl).is_empty());
            unsafe { gl.Enable(fake::BAD_ENUM) };
            assert_eq!((read_errors(&gl), gl_errors_found()), (vec![GL_INVALID_ENUM], vec!["GL_INVALID_ENUM".into()]));
            fake::with(|driver| assert_eq!(driver.strays, [""; 0]));
        });
    }
}
