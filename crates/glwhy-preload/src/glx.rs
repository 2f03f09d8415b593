//! GLX.

use crate::attributes::{Dialect, with_debug};
use crate::dlsym::wrap;
use crate::window_system::{WindowSystem, create, swap};
use glwhy_layer::Drawable;
use glwhy_layer::contexts::{self, Changes};
use std::ffi::c_char;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};

pub static GLX: WindowSystem = WindowSystem {
    get_proc_address: c"glXGetProcAddressARB",
    get_current_context: c"glXGetCurrentContext",
    current_size,
};
const DIALECT: Dialect = Dialect { end: 0, flags: 0x2094, debug: None };

type ErrorHandler = Option<unsafe extern "C" fn(usize, usize) -> i32>;

/// Runs requests of the layer's own so that the X errors they cause are dropped. `None` if there was one.
///
/// Xlib's default handler would end the program. Errors on other displays still reach the program's handler.
fn without_x_errors<R>(anchor: usize, display: usize, requests: impl FnOnce() -> R) -> Option<R> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    static DISPLAY: AtomicUsize = AtomicUsize::new(0);
    static PREVIOUS: AtomicUsize = AtomicUsize::new(0);
    static ERRORS: AtomicUsize = AtomicUsize::new(0);
    unsafe extern "C" fn handler(display: usize, event: usize) -> i32 {
        if display == DISPLAY.load(SeqCst) {
            ERRORS.fetch_add(1, SeqCst);
            return 0;
        }
        // SAFETY: this is the handler that XSetErrorHandler returned.
        unsafe {
            std::mem::transmute::<usize, ErrorHandler>(PREVIOUS.load(SeqCst))
                .map_or(0, |previous| previous(display, event))
        }
    }
    // SAFETY: these are Xlib's signatures, and the display is the program's.
    unsafe {
        let sync = || sibling!(anchor, c"XSync"(display => usize, 0 => i32) -> i32);
        let set_handler = |handler: usize| sibling!(anchor, c"XSetErrorHandler"(handler => usize) -> usize);
        // The display's lock keeps other threads' errors out. It comes first, since the program may hold it already.
        sibling!(anchor, c"XLockDisplay"(display => usize) -> ())?;
        let turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        sync();
        DISPLAY.store(display, SeqCst);
        ERRORS.store(0, SeqCst);
        let own = handler as *const () as usize;
        // A thread that saved the handler in between may have put it back since.
        if let Some(previous) = set_handler(own).filter(|&previous| previous != own) {
            PREVIOUS.store(previous, SeqCst);
        }
        let result = requests();
        sync();
        set_handler(PREVIOUS.load(SeqCst));
        DISPLAY.store(0, SeqCst);
        let has_failed = ERRORS.load(SeqCst) != 0;
        drop(turn);
        sibling!(anchor, c"XUnlockDisplay"(display => usize) -> ());
        (!has_failed).then_some(result)
    }
}

fn size(anchor: usize, display: usize, drawable: usize) -> Option<(u32, u32)> {
    const WIDTH: i32 = 0x801D;
    const HEIGHT: i32 = 0x801E;
    // SAFETY: these are GLX's signatures, and the drawable is the live, current one.
    unsafe {
        sibling!(anchor, c"glXGetCurrentDrawable"() -> usize).filter(|&current| current == drawable && current != 0)?;
        let side = |name| {
            let mut value = 0;
            sibling!(anchor, c"glXQueryDrawable"(display => usize, drawable => usize, name => i32, &mut value => *mut u32) -> ())?;
            (value != 0).then_some(value)
        };
        without_x_errors(anchor, display, || Some((side(WIDTH)?, side(HEIGHT)?)))?
    }
}

fn current_size(anchor: usize) -> Option<(u32, u32)> {
    // SAFETY: these are GLX's signatures.
    let (display, drawable) = unsafe {
        (
            sibling!(anchor, c"glXGetCurrentDisplay"() -> usize)?,
            sibling!(anchor, c"glXGetCurrentReadDrawable"() -> usize)?,
        )
    };
    size(anchor, display, drawable)
}

fn switch(anchor: usize, display: usize, [draw, read]: [usize; 2], call: impl FnOnce() -> i32) -> i32 {
    let succeeded = GLX.switch(anchor, call);
    if succeeded != 0 {
        let size = || size(anchor, display, draw).filter(|_| read == draw);
        glwhy_layer::drawable_is_current(draw, &|| Some(Drawable { size: size()?, is_on_screen: true }));
    }
    succeeded
}

hooks! {
    fn glXGetProcAddress(name: *const c_char) -> usize = |real| wrap(name, real(name));

    fn glXGetProcAddressARB(name: *const c_char) -> usize = |real| wrap(name, real(name));

    fn glXCreateContext(display: usize, visual: usize, share: usize, direct: i32) -> usize = |real| {
        create(share, || (real(display, visual, share, direct), Changes::default()))
    };

    fn glXCreateNewContext(display: usize, config: usize, kind: i32, share: usize, direct: i32) -> usize = |real| {
        create(share, || (real(display, config, kind, share, direct), Changes::default()))
    };

    fn glXCreateContextWithConfigSGIX(display: usize, config: usize, kind: i32, share: usize, direct: i32) -> usize = |real| {
        create(share, || (real(display, config, kind, share, direct), Changes::default()))
    };

    fn glXCreateContextAttribsARB(display: usize, config: usize, share: usize, direct: i32, attributes: *const i32) -> usize = |real| {
        create(share, || {
            let changed = with_debug(attributes, &DIALECT).filter(|_| display != 0).and_then(|(list, changes)| {
                without_x_errors(real as usize, display, || (real(display, config, share, direct, list.as_ptr()), changes))
            });
            changed.filter(|made| made.0 != 0).unwrap_or_else(|| (real(display, config, share, direct, attributes), Changes::default()))
        })
    };

    fn glXDestroyContext(display: usize, context: usize) -> () = |real| {
        contexts::destroyed(context);
        glwhy_layer::unobserved(|| real(display, context));
    };

    fn glXMakeCurrent(display: usize, drawable: usize, context: usize) -> i32 = |real| {
        switch(real as usize, display, [drawable; 2], || real(display, drawable, context))
    };

    fn glXMakeContextCurrent(display: usize, draw: usize, read: usize, context: usize) -> i32 = |real| {
        switch(real as usize, display, [draw, read], || real(display, draw, read, context))
    };

    fn glXMakeCurrentReadSGI(display: usize, draw: usize, read: usize, context: usize) -> i32 = |real| {
        switch(real as usize, display, [draw, read], || real(display, draw, read, context))
    };

    fn glXSwapBuffers(display: usize, drawable: usize) -> () = |real| {
        swap(|| size(real as usize, display, drawable), || real(display, drawable))
    };

    fn glXBindTexImageEXT(display: usize, drawable: usize, buffer: i32, attributes: *const i32) -> () = |real| {
        contexts::changed_from_outside();
        real(display, drawable, buffer, attributes)
    };

    fn glXCopyContext(display: usize, source: usize, target: usize, mask: u64) -> () = |real| {
        contexts::changed_from_outside();
        real(display, source, target, mask)
    };

    fn glXUseXFont(font: usize, first: i32, count: i32, list: i32) -> () = |real| {
        contexts::changed_from_outside();
        real(font, first, count, list)
    };
}
