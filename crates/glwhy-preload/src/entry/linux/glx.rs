//! The hooks on GLX.

use crate::guards::CONTEXTS;
use crate::hooks::attributes::{Dialect, with_debug};
use crate::hooks::calls::{create, create_as, show_part, started, swap, tell_drawable};
use crate::hooks::request::Asked;
use crate::hooks::wrap;
use crate::system::glx::size;
use crate::system::x_errors::ErrorTrap;
use crate::window_system::NATIVE;
use glwhy_layer::Drawable;
use glwhy_layer::contexts::{self, Changes};
use std::ffi::c_char;

const DIALECT: Dialect = Dialect { end: 0, flags: 0x2094, debug: None, version: [0x2091, 0x2092, 0x9126] };

fn switch(anchor: usize, display: usize, [draw, read]: [usize; 2], call: impl FnOnce() -> i32) -> i32 {
    let succeeded = NATIVE.switch(anchor, call);
    if succeeded != 0 {
        let size = || size(anchor, display, draw).filter(|_| read == draw);
        tell_drawable(draw, || Some(Drawable { size: size()?, is_on_screen: true }));
    }
    succeeded
}

hooks! {
    around = started;

    fn glXGetProcAddress(name: *const c_char) -> usize = |real| wrap(name, real(name), HOOKS);

    fn glXGetProcAddressARB(name: *const c_char) -> usize = |real| wrap(name, real(name), HOOKS);

    fn glXCreateContext(display: usize, visual: usize, share: usize, direct: i32) -> usize = |real| {
        create(share, || real(display, visual, share, direct))
    };

    fn glXCreateNewContext(display: usize, config: usize, kind: i32, share: usize, direct: i32) -> usize = |real| {
        create(share, || real(display, config, kind, share, direct))
    };

    fn glXCreateContextWithConfigSGIX(display: usize, config: usize, kind: i32, share: usize, direct: i32) -> usize = |real| {
        create(share, || real(display, config, kind, share, direct))
    };

    fn glXCreateContextAttribsARB(display: usize, config: usize, share: usize, direct: i32, attributes: *const i32) -> usize = |real| {
        let asked = Asked::with(attributes, &DIALECT, || false);
        let attributes = asked.list(attributes);
        create_as(&asked, share, || {
            let changed = with_debug(attributes, &DIALECT).filter(|_| display != 0).and_then(|(list, changes)| {
                let trap = CONTEXTS.run(|| ErrorTrap::set(real as usize, display))??;
                trap.around(|| (real(display, config, share, direct, list.as_ptr()), changes))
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

    fn glXSwapBuffersMscOML(display: usize, drawable: usize, target: i64, divisor: i64, remainder: i64) -> i64 = |real| {
        swap(|| size(real as usize, display, drawable), || real(display, drawable, target, divisor, remainder))
    };

    fn glXCopySubBufferMESA(display: usize, drawable: usize, x: i32, y: i32, width: i32, height: i32) -> () = |real| {
        show_part(|| size(real as usize, display, drawable), || real(display, drawable, x, y, width, height))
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
        real(font, first, count, list);
        contexts::font_was_listed();
    };
}
