//! WGL's drawables, which are device contexts.
//!
//! `user32.dll` is not linked, since loading it would change a program that has no window.

use glwhy_layer::Drawable;
use glwhy_layer::fork::lock;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::sync::Mutex;
use windows_sys::Win32::Foundation::RECT;

pub const GET_PROC_ADDRESS: &CStr = c"wglGetProcAddress";
pub const GET_CURRENT_CONTEXT: &CStr = c"wglGetCurrentContext";

/// The pbuffer of each device context that has one.
static PBUFFERS: Mutex<BTreeMap<usize, usize>> = Mutex::new(BTreeMap::new());

thread_local! {
    /// Whether this thread's context reads from another drawable than the one that it draws to.
    pub static READS_ANOTHER: Cell<bool> = const { Cell::new(false) };
}

pub fn note_pbuffer(device: usize, pbuffer: usize) {
    lock(&PBUFFERS).insert(device, pbuffer);
}

pub fn forget_pbuffer(pbuffer: usize) {
    lock(&PBUFFERS).retain(|_, &mut other| other != pbuffer);
}

/// What lasts from one call of `GetDC` to the next: the window, where there is one.
pub fn surface_of(device: usize) -> usize {
    window_of(device).unwrap_or(device)
}

fn window_of(device: usize) -> Option<usize> {
    // SAFETY: this is the function's signature, and it takes any handle.
    unsafe { sibling!(0, c"WindowFromDC"(device => usize) -> usize) }.filter(|&window| window != 0)
}

fn current_device(anchor: usize) -> Option<usize> {
    // SAFETY: this is WGL's signature.
    unsafe { sibling!(anchor, c"wglGetCurrentDC"() -> usize) }.filter(|&device| device != 0)
}

/// `None` unless the current context draws to it.
pub fn size(anchor: usize, device: usize) -> Option<(u32, u32)> {
    current_device(anchor).filter(|&current| surface_of(current) == surface_of(device))?;
    Some(describe(anchor, device)?.size)
}

pub fn current_size(anchor: usize) -> Option<(u32, u32)> {
    Some(current_drawable(anchor)?.size)
}

pub fn current_drawable(anchor: usize) -> Option<Drawable> {
    describe(anchor, current_device(anchor).filter(|_| !READS_ANOTHER.get())?)
}

fn describe(anchor: usize, device: usize) -> Option<Drawable> {
    let window = window_of(device);
    let size = window.map_or_else(|| pbuffer_size(anchor, device), window_size)?;
    (size.0 > 0 && size.1 > 0).then_some(Drawable { size, is_on_screen: window.is_some() })
}

fn window_size(window: usize) -> Option<(u32, u32)> {
    let mut area = RECT::default();
    // SAFETY: this is the function's signature.
    let found = unsafe { sibling!(0, c"GetClientRect"(window => usize, &mut area => *mut RECT) -> i32)? };
    (found != 0).then_some((area.right as u32, area.bottom as u32))
}

fn pbuffer_size(anchor: usize, device: usize) -> Option<(u32, u32)> {
    const WIDTH: i32 = 0x2034;
    const HEIGHT: i32 = 0x2035;
    type Query = Option<extern "C" fn(usize, i32, *mut u32) -> i32>;
    let pbuffer = *lock(&PBUFFERS).get(&device)?;
    // SAFETY: these are WGL's signatures.
    let query =
        unsafe { sibling!(anchor, c"wglGetProcAddress"(c"wglQueryPbufferARB".as_ptr() => *const c_char) -> Query)?? };
    let side = |name| {
        let mut value = 0;
        (query(pbuffer, name, &mut value) != 0).then_some(value)
    };
    Some((side(WIDTH)?, side(HEIGHT)?))
}
