//! A window that is never shown. WGL makes no context without one.

use std::io;
use std::ptr::{null, null_mut};
use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::Graphics::Gdi::{GetDC, HDC};
use windows_sys::Win32::Graphics::OpenGL::{
    ChoosePixelFormat, PFD_DOUBLEBUFFER, PFD_DRAW_TO_WINDOW, PFD_SUPPORT_OPENGL, PIXELFORMATDESCRIPTOR, SetPixelFormat,
};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CS_OWNDC, CreateWindowExW, DefWindowProcW, DestroyWindow, RegisterClassW, WNDCLASSW, WS_POPUP,
};
use windows_sys::w;

/// Keep it only briefly: it takes no messages, and other programs wait for it when they send one to all windows.
pub struct HiddenWindow {
    window: HWND,
    /// It has a pixel format for OpenGL, and goes with the window.
    pub device: HDC,
}

impl HiddenWindow {
    pub fn open() -> io::Result<Self> {
        let wanted = PIXELFORMATDESCRIPTOR {
            nSize: size_of::<PIXELFORMATDESCRIPTOR>() as u16,
            nVersion: 1,
            dwFlags: PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
            cColorBits: 24,
            ..Default::default()
        };
        // SAFETY: the name is static and terminated, and each handle is checked before it is used.
        unsafe {
            let (name, module) = (w!("glwhy"), GetModuleHandleW(null()));
            // It fails from the second time on, when the class exists.
            RegisterClassW(&WNDCLASSW {
                style: CS_OWNDC,
                lpfnWndProc: Some(DefWindowProcW),
                hInstance: module,
                lpszClassName: name,
                ..Default::default()
            });
            let window = CreateWindowExW(0, name, name, WS_POPUP, 0, 0, 16, 16, null_mut(), null_mut(), module, null());
            if window.is_null() {
                return Err(io::Error::last_os_error());
            }
            let hidden = Self { window, device: GetDC(window) };
            match SetPixelFormat(hidden.device, ChoosePixelFormat(hidden.device, &wanted), &wanted) {
                0 => Err(io::Error::last_os_error()),
                _ => Ok(hidden),
            }
        }
    }
}

impl Drop for HiddenWindow {
    fn drop(&mut self) {
        // SAFETY: this thread made the window.
        unsafe { DestroyWindow(self.window) };
    }
}
