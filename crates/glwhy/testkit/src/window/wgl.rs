//! A real context in a window that is never shown.

use super::request::Request;
use std::ffi::{CString, c_void};
use std::ptr::{null, null_mut};
use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::Graphics::Gdi::{GetDC, HDC, ReleaseDC};
use windows_sys::Win32::Graphics::OpenGL::*;
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows_sys::Win32::UI::WindowsAndMessaging::{CreateWindowExW, DestroyWindow, WS_POPUP};
use windows_sys::w;

const MAJOR_VERSION: i32 = 0x2091;
const MINOR_VERSION: i32 = 0x2092;
const DEBUG: [i32; 2] = [0x2094, 1];
const ES_PROFILE: [i32; 2] = [0x9126, 4];
const LOSE_CONTEXT_ON_RESET: [i32; 2] = [0x8256, 0x8252];

type CreateContextAttribs = unsafe extern "system" fn(HDC, HGLRC, *const i32) -> HGLRC;

/// A context with a 64 by 64 surface. It is current once made, and destroyed when dropped.
pub struct Window {
    window: HWND,
    surface: HDC,
    context: HGLRC,
}

// SAFETY: a context may be made current on any thread. Destroying a window on another thread only fails.
unsafe impl Send for Window {}
// SAFETY: as above.
unsafe impl Sync for Window {}

impl Window {
    pub fn core() -> Self {
        Self::new(Request::Core)
    }

    pub fn new(request: Request) -> Self {
        let core = [MAJOR_VERSION, 3, MINOR_VERSION, 3];
        let attributes: &[&[i32]] = match request {
            Request::Core => &[&core],
            Request::CoreDebug => &[&core, &DEBUG],
            Request::CoreRobust => &[&core, &LOSE_CONTEXT_ON_RESET],
            Request::Legacy => &[],
            Request::LegacyDebug => &[&DEBUG],
            Request::Es => &[&[MAJOR_VERSION, 2], &ES_PROFILE],
        };
        let format = PIXELFORMATDESCRIPTOR {
            nSize: size_of::<PIXELFORMATDESCRIPTOR>() as u16,
            nVersion: 1,
            dwFlags: PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
            cColorBits: 24,
            ..Default::default()
        };
        // SAFETY: each handle has just been made, the list ends in 0, and the extension's function has this type.
        unsafe {
            let none = null_mut();
            let window = CreateWindowExW(0, w!("STATIC"), null(), WS_POPUP, 0, 0, 64, 64, none, none, none, null());
            let surface = GetDC(window);
            assert_ne!(SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format), 0, "no pixel format");
            // Only a current context gives the function that makes a newer one.
            let mut made = Self { window, surface, context: wglCreateContext(surface) };
            made.make_current();
            let create = wgl_get_proc_address("wglCreateContextAttribsARB");
            let create = std::mem::transmute::<*const c_void, Option<CreateContextAttribs>>(create);
            let attributes = [&attributes.concat()[..], &[0]].concat();
            let context = create.expect("the tests need OpenGL 3.3")(surface, none, attributes.as_ptr());
            assert!(!context.is_null(), "the driver gives no context for {request:?}");
            let first = std::mem::replace(&mut made.context, context);
            made.make_current();
            wglDeleteContext(first);
            made
        }
    }

    /// As GLFW's and SDL's, it gives the functions of OpenGL 1.1 too.
    pub fn get_proc_address(&self, name: &str) -> *const c_void {
        let found = wgl_get_proc_address(name);
        if glwhy_gl::is_function(found) {
            return found;
        }
        let name = CString::new(name).unwrap();
        // SAFETY: both names are terminated.
        let exported = unsafe { GetProcAddress(GetModuleHandleW(w!("opengl32.dll")), name.as_ptr().cast()) };
        exported.map_or(null(), |function| function as *const c_void)
    }

    pub fn make_current(&self) {
        // SAFETY: both handles last as long as `self`.
        assert_ne!(unsafe { wglMakeCurrent(self.surface, self.context) }, 0);
    }

    pub fn release(&self) {
        // SAFETY: it takes no handle.
        assert_ne!(unsafe { wglMakeCurrent(null_mut(), null_mut()) }, 0);
    }
}

/// The bare loader, which has no function of OpenGL 1.1.
pub fn wgl_get_proc_address(name: &str) -> *const c_void {
    let name = CString::new(name).unwrap();
    // SAFETY: the name is terminated.
    unsafe { wglGetProcAddress(name.as_ptr().cast()) }.map_or(null(), |function| function as *const c_void)
}

impl Drop for Window {
    fn drop(&mut self) {
        // SAFETY: the handles are not used again. Deleting the current context releases it.
        unsafe {
            wglDeleteContext(self.context);
            ReleaseDC(self.window, self.surface);
            DestroyWindow(self.window);
        }
    }
}
