//! The hooks on WGL. `SwapBuffers` needs none, since it calls `wglSwapBuffers`.

use crate::guards::SURFACES;
use crate::hooks::attributes::{Dialect, with_debug};
use crate::hooks::calls::{create, create_as, started, swap, tell_drawable};
use crate::hooks::request::Asked;
use crate::hooks::wrap;
use crate::system::wgl::{READS_ANOTHER, current_drawable, forget_pbuffer, note_pbuffer, size, surface_of};
use crate::window_system::NATIVE;
use glwhy_gl::ObjectKind;
use glwhy_gl::consts::GL_RENDERBUFFER;
use glwhy_layer::contexts::{self, Changes};
use std::ffi::c_char;

const DIALECT: Dialect = Dialect { end: 0, flags: 0x2094, debug: None, version: [0x2091, 0x2092, 0x9126] };
const MAIN_PLANE: u32 = 1;

/// A call that fails leaves the thread with no context.
fn switch(anchor: usize, [draw, read]: [usize; 2], call: impl FnOnce() -> i32) -> i32 {
    let succeeded = NATIVE.switch(anchor, call);
    if succeeded != 0 {
        READS_ANOTHER.set(draw != read);
        tell_drawable(SURFACES.run(|| surface_of(draw)).unwrap_or(draw), || current_drawable(anchor));
    }
    succeeded
}

fn swap_planes<R>(anchor: usize, device: usize, planes: u32, call: impl FnOnce() -> R) -> R {
    if planes & MAIN_PLANE == 0 { glwhy_layer::unobserved(call) } else { swap(|| size(anchor, device), call) }
}

fn list_font(call: impl FnOnce() -> i32) -> i32 {
    contexts::changed_from_outside();
    let succeeded = glwhy_layer::unobserved(call);
    contexts::font_was_listed();
    succeeded
}

/// Where the attempt fails, the program must not find its error.
fn attempt(call: impl FnOnce() -> usize) -> Option<usize> {
    let earlier_error = glwhy_layer::keep_last_error();
    Some(call()).filter(|&context| context != 0).inspect(|_| std::mem::forget(earlier_error))
}

hooks! {
    around = started;

    fn wglGetProcAddress(name: *const c_char) -> usize = |real| wrap(name, real(name), HOOKS);

    fn wglCreateContext(device: usize) -> usize = |real| create(0, || real(device));

    fn wglCreateLayerContext(device: usize, plane: i32) -> usize = |real| {
        create(0, || real(device, plane))
    };

    fn wglCreateContextAttribsARB(device: usize, share: usize, attributes: *const i32) -> usize = |real| {
        let asked = Asked::with(attributes, &DIALECT, || false);
        let attributes = asked.list(attributes);
        create_as(&asked, share, || {
            let changed = with_debug(attributes, &DIALECT)
                .and_then(|(list, changes)| Some((attempt(|| real(device, share, list.as_ptr()))?, changes)));
            changed.unwrap_or_else(|| (real(device, share, attributes), Changes::default()))
        })
    };

    fn wglShareLists(owner: usize, newcomer: usize) -> i32 = |real| {
        let succeeded = glwhy_layer::unobserved(|| real(owner, newcomer));
        if succeeded != 0 && owner != newcomer {
            contexts::joined(newcomer, owner);
        }
        succeeded
    };

    fn wglCopyContext(source: usize, target: usize, mask: u32) -> i32 = |real| {
        contexts::changed_from_outside();
        real(source, target, mask)
    };

    // It fails for a context that is current on another thread, and releases one that is current on this.
    fn wglDeleteContext(context: usize) -> i32 = |real| {
        NATIVE.switch(real as usize, || contexts::destroy_with(context, || real(context) != 0)).into()
    };

    fn wglMakeCurrent(device: usize, context: usize) -> i32 = |real| {
        switch(real as usize, [device; 2], || real(device, context))
    };

    fn wglMakeContextCurrentARB(draw: usize, read: usize, context: usize) -> i32 = |real| {
        switch(real as usize, [draw, read], || real(draw, read, context))
    };

    fn wglMakeContextCurrentEXT(draw: usize, read: usize, context: usize) -> i32 = |real| {
        switch(real as usize, [draw, read], || real(draw, read, context))
    };

    fn wglSwapBuffers(device: usize) -> i32 = |real| swap(|| size(real as usize, device), || real(device));

    fn wglSwapLayerBuffers(device: usize, planes: u32) -> i32 = |real| {
        swap_planes(real as usize, device, planes, || real(device, planes))
    };

    // Each entry starts with its device context.
    fn wglSwapMultipleBuffers(count: u32, swaps: *const [usize; 2]) -> u32 = |real| {
        let size = || (0..count as usize).find_map(|at| size(real as usize, swaps.as_ref().map(|_| (*swaps.add(at))[0])?));
        swap(size, || real(count, swaps))
    };

    fn wglSwapBuffersMscOML(device: usize, target: i64, divisor: i64, remainder: i64) -> i64 = |real| {
        swap(|| size(real as usize, device), || real(device, target, divisor, remainder))
    };

    fn wglSwapLayerBuffersMscOML(device: usize, planes: u32, target: i64, divisor: i64, remainder: i64) -> i64 = |real| {
        swap_planes(real as usize, device, planes, || real(device, planes, target, divisor, remainder))
    };

    fn wglGetPbufferDCARB(pbuffer: usize) -> usize = |real| {
        let device = real(pbuffer);
        SURFACES.run(|| note_pbuffer(device, pbuffer));
        device
    };

    fn wglDestroyPbufferARB(pbuffer: usize) -> i32 = |real| {
        SURFACES.run(|| forget_pbuffer(pbuffer));
        real(pbuffer)
    };

    fn wglBindTexImageARB(pbuffer: usize, buffer: i32) -> i32 = |real| {
        contexts::changed_from_outside();
        glwhy_layer::unobserved(|| real(pbuffer, buffer))
    };

    // Direct3D gives the object its storage and its contents.
    fn wglDXRegisterObjectNV(device: usize, resource: usize, name: u32, target: u32, access: u32) -> usize = |real| {
        let kind = if target == GL_RENDERBUFFER { ObjectKind::Renderbuffer } else { ObjectKind::Texture };
        let current = SURFACES.run(|| sibling!(0, c"wglGetCurrentContext"() -> usize)).flatten();
        contexts::changed_from_outside();
        contexts::exported(current.unwrap_or(0), kind, name);
        glwhy_layer::unobserved(|| real(device, resource, name, target, access))
    };

    fn wglUseFontBitmapsA(device: usize, first: u32, count: u32, list: u32) -> i32 = |real| {
        list_font(|| real(device, first, count, list))
    };

    fn wglUseFontBitmapsW(device: usize, first: u32, count: u32, list: u32) -> i32 = |real| {
        list_font(|| real(device, first, count, list))
    };

    fn wglUseFontOutlinesA(
        device: usize, first: u32, count: u32, list: u32, deviation: f32, depth: f32, format: i32, metrics: usize
    ) -> i32 = |real| list_font(|| real(device, first, count, list, deviation, depth, format, metrics));

    fn wglUseFontOutlinesW(
        device: usize, first: u32, count: u32, list: u32, deviation: f32, depth: f32, format: i32, metrics: usize
    ) -> i32 = |real| list_font(|| real(device, first, count, list, deviation, depth, format, metrics));
}
