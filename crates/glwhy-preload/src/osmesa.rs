//! OSMesa, which has a dispatch of its own and no swap.

use crate::dlsym::wrap;
use crate::window_system::{WindowSystem, create};
use glwhy_layer::contexts::{self, Changes};
use std::ffi::c_char;

pub static OSMESA: WindowSystem = WindowSystem {
    get_proc_address: c"OSMesaGetProcAddress",
    get_current_context: c"OSMesaGetCurrentContext",
    current_size: |_| None,
};

hooks! {
    fn OSMesaGetProcAddress(name: *const c_char) -> usize = |real| wrap(name, real(name));

    fn OSMesaCreateContext(format: u32, share: usize) -> usize = |real| create(share, || (real(format, share), Changes::default()));

    fn OSMesaCreateContextExt(format: u32, depth: i32, stencil: i32, accumulation: i32, share: usize) -> usize = |real| {
        create(share, || (real(format, depth, stencil, accumulation, share), Changes::default()))
    };

    fn OSMesaCreateContextAttribs(attributes: *const i32, share: usize) -> usize = |real| {
        create(share, || (real(attributes, share), Changes::default()))
    };

    fn OSMesaDestroyContext(context: usize) -> () = |real| {
        contexts::destroyed(context);
        OSMESA.switch(real as usize, || real(context));
    };

    fn OSMesaMakeCurrent(context: usize, buffer: usize, kind: u32, width: i32, height: i32) -> u8 = |real| {
        let succeeded = OSMESA.switch(real as usize, || real(context, buffer, kind, width, height));
        if succeeded != 0 {
            let size = (width as u32, height as u32);
            glwhy_layer::drawable_is_current(buffer, &|| Some(glwhy_layer::Drawable { size, is_on_screen: false }));
        }
        succeeded
    };
}
