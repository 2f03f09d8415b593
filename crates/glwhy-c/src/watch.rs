//! The wrapped loader, and where its findings go.

use crate::context::{glwhy_loader, glwhy_proc, look_up};
use crate::findings::{glwhy_finding, glwhy_findings};
use crate::status::{contain, glwhy_status, is_null, make, run};
use crate::strings::Strings;
use glwhy::{Capture, Finding, Output};
use std::cell::Cell;
use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::sync::{PoisonError, RwLock};

/// Receives a finding, which is valid only during the call.
pub type glwhy_finding_callback = Option<unsafe extern "C" fn(finding: *const glwhy_finding, user: *mut c_void)>;

/// Collects findings for a test.
pub struct glwhy_capture(Capture);

type Wrapped = Box<dyn FnMut(&CStr) -> *const c_void>;

/// A C function has no closure, so a process has one wrapped loader: its `real`, and how often that was set.
static REAL_LOADER: RwLock<(glwhy_loader, u64)> = RwLock::new((None, 0));

unsafe extern "C" fn wrapped_loader(name: *const c_char) -> glwhy_proc {
    // A wrapped loader's first lookup is slow, so each thread keeps its own until `real` is set again.
    thread_local!(static KEPT: Cell<Option<(u64, Wrapped)>> = const { Cell::new(None) });
    let (real, edition) = *REAL_LOADER.read().unwrap_or_else(PoisonError::into_inner);
    let mut found = std::ptr::null();
    // SAFETY: the header's rules, and what a loader returns is null or a function.
    unsafe {
        let name = CStr::from_ptr(NonNull::new(name.cast_mut())?.as_ptr());
        contain(|| {
            let kept = KEPT.try_with(Cell::take).ok().flatten().filter(|kept| kept.0 == edition).map(|kept| kept.1);
            let mut loader = kept.unwrap_or_else(|| Box::new(glwhy::wrap_loader_cstr(move |name| look_up(real, name))));
            found = loader(name);
            KEPT.try_with(|kept| kept.set(Some((edition, loader)))).ok();
        });
        std::mem::transmute::<*const c_void, glwhy_proc>(found)
    }
}

/// Returns a loader whose functions pass through glwhy's layer. Use it while the context is current:
///
///     gladLoadGL(glwhy_wrap_loader(glfwGetProcAddress));
///
/// With nothing else set up, findings go to standard error. A process has one wrapped loader, which calls the `real` that
/// was given last. When glwhy is switched off, or the glwhy command is watching already, it hands out the pointers of
/// `real` itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glwhy_wrap_loader(real: glwhy_loader) -> glwhy_loader {
    if real? as usize != wrapped_loader as *const () as usize {
        let mut loader = REAL_LOADER.write().unwrap_or_else(PoisonError::into_inner);
        *loader = (real, loader.1 + 1);
    }
    Some(wrapped_loader)
}

/// Switches the wrapped loader on or off for the functions that are loaded afterwards. It starts on, and stays off while
/// the environment has GLWHY=off.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_set_enabled(enabled: bool) {
    glwhy::set_enabled(enabled);
}

/// Sends each finding, notes included, to `callback` in place of standard error; NULL undoes that. The callback runs
/// inside the guilty GL call, on its thread, and must not call GL or glwhy. It may also run at exit, so `user` must stay
/// valid until then or until the callback is replaced. Once this returns, the earlier callback is never called again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glwhy_set_finding_callback(callback: glwhy_finding_callback, user: *mut c_void) {
    let user = user as usize;
    let output = callback.map_or(Output::Stderr, |callback| {
        Output::callback(move |finding: &Finding| {
            let mut strings = Strings::default();
            // SAFETY: the header's rules.
            unsafe { callback(&glwhy_finding::new(finding, &mut strings), user as *mut c_void) }
        })
    });
    contain(|| glwhy::set_output(output));
}

/// Optional: call it just before each swap. The rules that judge a whole frame need it.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_end_frame() {
    contain(glwhy::end_frame);
}

/// Call it after making another context, or none, current on this thread. A program with one context on one thread
/// need not.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_switched_context() {
    contain(glwhy::switched_context);
}

/// Call it before destroying the current context, so that what glwhy knows of it is freed.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_destroying_context() {
    contain(glwhy::destroying_context);
}

/// Gives out the findings that wait for the end of the run, and the summary. This also happens at exit. `findings` may be
/// NULL; otherwise it gets all findings of the process, to be freed with glwhy_findings_free.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_finish(findings: Option<&mut MaybeUninit<Option<Box<glwhy_findings>>>>) -> glwhy_status {
    let out = findings.map(|out| out.write(None));
    run(|| {
        let findings = glwhy::finish();
        out.into_iter().for_each(|out| *out = Some(Box::new(glwhy_findings::new(&findings))));
        Ok(())
    })
}

/// For tests: collects the findings of this thread's GL calls from now on. They still go to the output.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_capture_begin(capture: Option<&mut MaybeUninit<Option<Box<glwhy_capture>>>>) -> glwhy_status {
    make(capture, "capture", || Ok(glwhy_capture(Capture::start())))
}

/// Ends a capture, on the thread that began it, and frees it. Free `findings` with glwhy_findings_free.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_capture_end(
    capture: Option<Box<glwhy_capture>>,
    findings: Option<&mut MaybeUninit<Option<Box<glwhy_findings>>>>,
) -> glwhy_status {
    make(findings, "findings", || Ok(glwhy_findings::new(&capture.ok_or_else(|| is_null("capture"))?.0.finish())))
}
