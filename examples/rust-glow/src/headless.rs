//! Stands in for a window library, so that the example runs with no display.

use khronos_egl::{self as egl, DynamicInstance, EGL1_5};
use std::error::Error;
use std::ffi::c_void;

const PLATFORM_SURFACELESS_MESA: egl::Enum = 0x31DD;

/// Makes an OpenGL 3.3 context current, and returns its loader.
pub fn open() -> Result<impl Fn(&str) -> *const c_void, Box<dyn Error>> {
    // The library stays loaded for as long as its functions are in use.
    let api = &*Box::leak(Box::new(unsafe { DynamicInstance::<EGL1_5>::load_required() }?));
    let display =
        unsafe { api.get_platform_display(PLATFORM_SURFACELESS_MESA, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]) }?;
    api.initialize(display)?;
    api.bind_api(egl::OPENGL_API)?;
    let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
    let config = api.choose_first_config(display, &wanted)?.ok_or("EGL has no configuration for OpenGL")?;
    let surface = Some(api.create_pbuffer_surface(display, config, &[egl::WIDTH, 320, egl::HEIGHT, 240, egl::NONE])?);
    let version = [egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_MINOR_VERSION, 3, egl::NONE];
    api.make_current(display, surface, surface, Some(api.create_context(display, config, None, &version)?))?;
    Ok(|name: &str| api.get_proc_address(name).map_or(std::ptr::null(), |function| function as *const c_void))
}
