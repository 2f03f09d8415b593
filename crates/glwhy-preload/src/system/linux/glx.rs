//! GLX's drawables.

use super::x_errors::ErrorTrap;
use crate::guards::fail_point;
use std::ffi::CStr;

pub const GET_PROC_ADDRESS: &CStr = c"glXGetProcAddressARB";
pub const GET_CURRENT_CONTEXT: &CStr = c"glXGetCurrentContext";

pub fn size(anchor: usize, display: usize, drawable: usize) -> Option<(u32, u32)> {
    const WIDTH: i32 = 0x801D;
    const HEIGHT: i32 = 0x801E;
    // SAFETY: these are GLX's signatures, and the drawable is the live, current one.
    unsafe {
        sibling!(anchor, c"glXGetCurrentDrawable"() -> usize).filter(|&current| current == drawable && current != 0)?;
        let side = |name| {
            fail_point("x-request");
            let mut value = 0;
            sibling!(anchor, c"glXQueryDrawable"(display => usize, drawable => usize, name => i32, &mut value => *mut u32) -> ())?;
            (value != 0).then_some(value)
        };
        ErrorTrap::set(anchor, display)?.around(|| Some((side(WIDTH)?, side(HEIGHT)?)))?
    }
}

pub fn current_size(anchor: usize) -> Option<(u32, u32)> {
    // SAFETY: these are GLX's signatures.
    let (display, drawable) = unsafe {
        (
            sibling!(anchor, c"glXGetCurrentDisplay"() -> usize)?,
            sibling!(anchor, c"glXGetCurrentReadDrawable"() -> usize)?,
        )
    };
    size(anchor, display, drawable)
}
