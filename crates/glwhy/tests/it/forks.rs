//! A forked child can use the library, whatever its parent's other threads were doing with it.

use glwhy::{Capture, Output};
use glwhy_gl::Gl;
use glwhy_testkit::{alone, fake};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

/// On the scripted driver, since Mesa's own locks and threads do not survive a fork.
fn wrapped() -> Gl {
    fake::start(c"3.3.0", &[], "");
    unsafe { Gl::load(glwhy::wrap_loader_cstr(|name| fake::get_proc_address(name.to_str().unwrap()))) }.unwrap()
}

fn wait_for(flag: &AtomicBool, most_milliseconds: u32) {
    (0..most_milliseconds)
        .take_while(|_| !flag.load(SeqCst))
        .for_each(|_| std::thread::sleep(Duration::from_millis(1)));
}

/// Forks a child that takes each of the library's locks, and returns its wait status. An alarm ends one that hangs.
fn status_of_busy_child(gl: &Gl) -> i32 {
    let mut status = -1;
    unsafe {
        match libc::fork() {
            0 => {
                libc::alarm(30);
                glwhy::set_output(Output::Silent);
                glwhy::end_frame();
                let capture = Capture::start();
                gl.Enable(fake::BAD_ENUM);
                libc::_exit(if capture.finish().len() == 1 { 0 } else { 1 })
            }
            child => libc::waitpid(child, &mut status, 0),
        };
    }
    status
}

#[test]
fn a_thread_that_makes_a_mistake_during_a_fork_leaves_the_child_no_lock() {
    static IS_READY: AtomicBool = AtomicBool::new(false);
    static IS_FORKING: AtomicBool = AtomicBool::new(false);
    static IS_IN_CALLBACK: AtomicBool = AtomicBool::new(false);
    static HAS_FORKED: AtomicBool = AtomicBool::new(false);
    /// Registered before the library's handler, so it runs after it. It lets the other thread get as far as it can.
    extern "C" fn just_before_fork() {
        IS_FORKING.store(true, SeqCst);
        wait_for(&IS_IN_CALLBACK, 500);
    }
    alone(&[], || {
        unsafe { libc::pthread_atfork(Some(just_before_fork), None, None) };
        let gl = wrapped();
        let other = std::thread::spawn(|| {
            let gl = wrapped();
            // The first mistake does what is done only once, so that the second is quick.
            unsafe { gl.Enable(fake::BAD_ENUM) };
            glwhy::set_output(Output::callback(|_| {
                IS_IN_CALLBACK.store(true, SeqCst);
                wait_for(&HAS_FORKED, u32::MAX);
            }));
            IS_READY.store(true, SeqCst);
            wait_for(&IS_FORKING, u32::MAX);
            unsafe { gl.Enable(fake::BAD_ENUM) };
        });
        wait_for(&IS_READY, u32::MAX);
        let status = status_of_busy_child(&gl);
        HAS_FORKED.store(true, SeqCst);
        other.join().unwrap();
        assert_eq!(status, 0);
        assert!(IS_IN_CALLBACK.load(SeqCst), "the parent's threads go on after the fork");
    });
}

#[test]
fn a_callback_may_fork() {
    static HAS_FORKED: AtomicBool = AtomicBool::new(false);
    alone(&[], || {
        glwhy::set_output(Output::callback(|_| unsafe {
            match libc::fork() {
                0 => libc::_exit(0),
                child => HAS_FORKED.store(libc::waitpid(child, std::ptr::null_mut(), 0) == child, SeqCst),
            }
        }));
        unsafe { wrapped().Enable(fake::BAD_ENUM) };
        assert!(HAS_FORKED.load(SeqCst));
    });
}
