//! A context of Mesa's with no window.

use anyhow::{Context, Result};
use glwhy_gl::Gl;
use khronos_egl as egl;

const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;

/// Runs `work` in a fresh context: OpenGL ES, or the compatibility profile.
pub fn with_context(es: bool, work: impl FnOnce(&Gl)) -> Result<()> {
    // SAFETY: the library is the system's EGL.
    let egl = unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }.context("cannot load EGL")?;
    // Mesa does not survive being unloaded.
    let egl = std::mem::ManuallyDrop::new(egl);
    // SAFETY: this platform has no native display.
    let display = unsafe { egl.get_platform_display(PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]) }?;
    egl.initialize(display)?;
    let (api, bit, wishes): (_, _, &[_]) = match es {
        true => (egl::OPENGL_ES_API, egl::OPENGL_ES2_BIT, &[egl::CONTEXT_MAJOR_VERSION, 3, egl::NONE]),
        false => (egl::OPENGL_API, egl::OPENGL_BIT, &[egl::NONE]),
    };
    egl.bind_api(api)?;
    let config = egl.choose_first_config(display, &[egl::SURFACE_TYPE, 0, egl::RENDERABLE_TYPE, bit, egl::NONE])?;
    let context = egl.create_context(display, config.context("EGL has no configuration")?, None, wishes)?;
    egl.make_current(display, None, None, Some(context))?;
    let address = |name: &std::ffi::CStr| {
        egl.get_proc_address(&name.to_string_lossy()).map_or(std::ptr::null(), |function| function as *const _)
    };
    // SAFETY: the context is current, and the addresses are its driver's.
    work(&unsafe { Gl::load(address) }?);
    egl.make_current(display, None, None, None)?;
    Ok(egl.destroy_context(display, context)?)
}
