use crate::real;
use glwhy::{Aftermath, Error, ErrorCode};
use glwhy_gl::consts::*;
use glwhy_testkit::Request;

const ENUM: ErrorCode = ErrorCode(GL_INVALID_ENUM);
const VALUE: ErrorCode = ErrorCode(GL_INVALID_VALUE);

#[test]
fn draining_clears_the_queue() {
    let real = real(Request::Core);
    real.raise_invalid_enum();
    let errors = real.toolkit.drain_errors().unwrap();
    assert_eq!((errors.codes(), errors.aftermath()), (&[ENUM][..], Some(Aftermath::CallIgnored)));
    assert!(errors.to_string().starts_with("GL_INVALID_ENUM: ") && errors.to_string().ends_with(ENUM.first_check()));
    assert_eq!(real.toolkit.drain_errors().unwrap().aftermath(), None);
}

#[test]
fn draining_is_refused_unless_this_very_context_is_current() {
    let first = real(Request::Core);
    first.raise_invalid_enum();
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(first.toolkit.drain_errors(), Err(Error::NoContext))).join().unwrap();
    });
    first.window.release();
    assert_eq!(first.toolkit.drain_errors(), Err(Error::NoContext));
    let second = real(Request::Core);
    second.raise_invalid_value();
    assert_eq!(first.toolkit.drain_errors(), Err(Error::NoContext));
    assert_eq!(second.toolkit.drain_errors().unwrap().codes(), [VALUE]);
    first.window.make_current();
    assert_eq!(first.toolkit.drain_errors().unwrap().codes(), [ENUM]);
}

#[test]
fn running_out_of_memory_leaves_state_undefined() {
    let real = real(Request::Core);
    unsafe {
        let mut buffer = 0;
        real.gl.GenBuffers(1, &mut buffer);
        real.gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
        real.gl.BufferData(GL_ARRAY_BUFFER, 1 << 40, std::ptr::null(), GL_STATIC_DRAW);
    }
    assert_eq!(real.toolkit.drain_errors().unwrap().aftermath(), Some(Aftermath::StateUndefined));
}

#[test]
fn a_check_keeps_pending_errors_apart_and_blames_no_single_line() {
    let real = real(Request::Core);
    real.raise_invalid_enum();
    let (region, start) = (real.toolkit.check().unwrap(), line!());
    real.raise_invalid_value();
    let (checked, end) = (region.end().unwrap(), line!());
    assert_eq!((checked.before.codes(), checked.inside.codes()), (&[ENUM][..], &[VALUE][..]));
    let file = file!();
    let expected = format!("one or more calls between {file}:{start} and {file}:{end} raised\nGL_INVALID_VALUE");
    assert!(checked.to_string().contains(&expected), "{checked}");
}

#[test]
fn an_inner_check_narrows_and_hides_nothing_from_the_outer_one() {
    let real = real(Request::Core);
    let outer = real.toolkit.check().unwrap();
    real.raise_invalid_enum();
    let inner = real.toolkit.check().unwrap();
    real.raise_invalid_value();
    assert_eq!(inner.end().unwrap().inside.codes(), [VALUE]);
    assert!(real.toolkit.check().unwrap().end().unwrap().inside.is_empty());
    let outer = outer.end().unwrap();
    assert_eq!((outer.before.codes(), outer.inside.codes()), (&[][..], &[ENUM, VALUE][..]));
}
