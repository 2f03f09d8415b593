//! A real context on Mesa's surfaceless platform.

use super::request::Request;
use khronos_egl as egl;
use std::ffi::c_void;
use std::sync::LazyLock;

const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;

static EGL: LazyLock<egl::DynamicInstance<egl::EGL1_5>> = LazyLock::new(|| {
    // SAFETY: the system's libEGL is EGL.
    unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }.expect("the tests need libEGL and Mesa")
});

/// A context with a 64 by 64 surface. It is current once made, and destroyed when dropped.
pub struct Window {
    display: egl::Display,
    surface: egl::Surface,
    context: egl::Context,
}

// SAFETY: EGL's handles may be used on any thread.
unsafe impl Send for Window {}
// SAFETY: as above.
unsafe impl Sync for Window {}

impl Window {
    pub fn core() -> Self {
        Self::new(Request::Core)
    }

    pub fn new(request: Request) -> Self {
        let core = [egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_MINOR_VERSION, 3];
        let robust = [egl::CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, egl::LOSE_CONTEXT_ON_RESET];
        let attributes: &[&[i32]] = match request {
            Request::Core => &[&core],
            Request::CoreDebug => &[&core, &[egl::CONTEXT_OPENGL_DEBUG, 1]],
            Request::CoreRobust => &[&core, &robust],
            Request::Legacy => &[],
            Request::LegacyDebug => &[&[egl::CONTEXT_OPENGL_DEBUG, 1]],
            Request::Es => &[&[egl::CONTEXT_MAJOR_VERSION, 2]],
        };
        let (api, bit) = match request {
            Request::Es => (egl::OPENGL_ES_API, egl::OPENGL_ES2_BIT),
            _ => (egl::OPENGL_API, egl::OPENGL_BIT),
        };
        // SAFETY: this platform takes the default display.
        let display =
            unsafe { EGL.get_platform_display(PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]) };
        let display = display.unwrap();
        EGL.initialize(display).unwrap();
        EGL.bind_api(api).unwrap();
        let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, bit, egl::RED_SIZE, 8, egl::NONE];
        let config = EGL.choose_first_config(display, &wanted).unwrap().unwrap();
        let surface =
            EGL.create_pbuffer_surface(display, config, &[egl::WIDTH, 64, egl::HEIGHT, 64, egl::NONE]).unwrap();
        let context = EGL.create_context(display, config, None, &[&attributes.concat()[..], &[egl::NONE]].concat());
        let window = Self { display, surface, context: context.unwrap() };
        window.make_current();
        window
    }

    pub fn get_proc_address(&self, name: &str) -> *const c_void {
        EGL.get_proc_address(name).map_or(std::ptr::null(), |function| function as *const c_void)
    }

    pub fn make_current(&self) {
        EGL.make_current(self.display, Some(self.surface), Some(self.surface), Some(self.context)).unwrap();
    }

    pub fn release(&self) {
        EGL.make_current(self.display, None, None, None).unwrap();
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        if EGL.get_current_context() == Some(self.context) {
            self.release();
        }
        EGL.destroy_context(self.display, self.context).unwrap();
        EGL.destroy_surface(self.display, self.surface).unwrap();
    }
}
