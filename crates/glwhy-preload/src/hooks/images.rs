//! The hooks on EGL images, through which others can write a texture or a renderbuffer.

use super::egl::resetting_error;
use glwhy_gl::ObjectKind;
use glwhy_layer::contexts;

fn create(context: usize, target: u32, buffer: usize, call: impl FnOnce() -> usize) -> usize {
    const TEXTURES: std::ops::RangeInclusive<u32> = 0x30B1..=0x30B8;
    const RENDERBUFFER: u32 = 0x30B9;
    let image = glwhy_layer::unobserved(call);
    match target {
        _ if image == 0 => {}
        RENDERBUFFER => contexts::exported(context, ObjectKind::Renderbuffer, buffer as u32),
        _ if TEXTURES.contains(&target) => contexts::exported(context, ObjectKind::Texture, buffer as u32),
        _ => {}
    }
    image
}

hooks! {
    around = resetting_error;

    fn eglCreateImage(display: usize, context: usize, target: u32, buffer: usize, attributes: *const isize) -> usize = |real| {
        create(context, target, buffer, || real(display, context, target, buffer, attributes))
    };

    fn eglCreateImageKHR(display: usize, context: usize, target: u32, buffer: usize, attributes: *const i32) -> usize = |real| {
        create(context, target, buffer, || real(display, context, target, buffer, attributes))
    };
}
