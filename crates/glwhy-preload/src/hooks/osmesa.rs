//! The hooks on OSMesa, which has a dispatch of its own and no swap.

use super::calls::{create, started, tell_drawable};
use crate::window_system::osmesa::OSMESA;
use glwhy_layer::contexts;

hooks! {
    around = started;

    fn OSMesaCreateContext(format: u32, share: usize) -> usize = |real| create(share, || real(format, share));

    fn OSMesaCreateContextExt(format: u32, depth: i32, stencil: i32, accumulation: i32, share: usize) -> usize = |real| {
        create(share, || real(format, depth, stencil, accumulation, share))
    };

    fn OSMesaCreateContextAttribs(attributes: *const i32, share: usize) -> usize = |real| {
        create(share, || real(attributes, share))
    };

    fn OSMesaDestroyContext(context: usize) -> () = |real| {
        contexts::destroyed(context);
        OSMESA.switch(real as usize, || real(context));
    };

    fn OSMesaMakeCurrent(context: usize, buffer: usize, kind: u32, width: i32, height: i32) -> u8 = |real| {
        let succeeded = OSMESA.switch(real as usize, || real(context, buffer, kind, width, height));
        if succeeded != 0 {
            let size = (width as u32, height as u32);
            tell_drawable(buffer, || Some(glwhy_layer::Drawable { size, is_on_screen: false }));
        }
        succeeded
    };
}
