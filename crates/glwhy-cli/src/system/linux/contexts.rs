//! A context with no window, from the EGL that is installed.

use crate::driver::{Flavour, NoDriver};
use glwhy_gl::Gl;
use libloading::Library;
use std::ffi::{CStr, c_char, c_void};
use std::mem::ManuallyDrop;
use std::ptr::{null, null_mut};

type Handle = *mut c_void;

pub const WHICH_DRIVER: &str = "It asks EGL's first device. A program that uses another GPU may get another driver.";

const NONE: i32 = 0x3038;
const SURFACE_TYPE: i32 = 0x3033;
const RENDERABLE_TYPE: i32 = 0x3040;
const OPENGL_ES2_BIT: i32 = 4;
const OPENGL_BIT: i32 = 8;
const OPENGL_ES_API: u32 = 0x30A0;
const OPENGL_API: u32 = 0x30A2;
const MAJOR_VERSION: i32 = 0x3098;
const MINOR_VERSION: i32 = 0x30FB;
const PROFILE_MASK: i32 = 0x30FD;
const CORE_PROFILE_BIT: i32 = 1;
const PLATFORM_DEVICE: u32 = 0x313F;
const PLATFORM_SURFACELESS: u32 = 0x31DD;

fn no_driver(reason: impl ToString) -> NoDriver {
    NoDriver(reason.to_string() + "; on Debian or Ubuntu, install libegl1 and libgl1-mesa-dri")
}

pub struct Contexts {
    get_proc_address: unsafe extern "C" fn(*const c_char) -> *const c_void,
    display: Handle,
}

/// Calls an EGL function by name and signature. It gives `None` if there is no such function.
macro_rules! call {
    ($egl:expr, $name:literal($($argument:expr => $type:ty),*) -> $returns:ty) => {
        std::mem::transmute::<*const c_void, Option<unsafe extern "C" fn($($type),*) -> $returns>>($egl.address($name))
            .map(|function| function($($argument),*))
    };
}

impl Contexts {
    /// Opens the first GPU, or else whatever display works without a window. No other thread may be running.
    pub fn open() -> Result<Self, NoDriver> {
        // SAFETY: this command has one thread, and each signature is the one in EGL's headers. The library is never
        // unloaded, so its functions stay valid.
        unsafe {
            // Mesa gives no warnings for a shader that it finds in its cache.
            std::env::set_var("MESA_SHADER_CACHE_DISABLE", "true");
            let library = ManuallyDrop::new(Library::new("libEGL.so.1").map_err(no_driver)?);
            let mut egl =
                Self { get_proc_address: *library.get(b"eglGetProcAddress").map_err(no_driver)?, display: null_mut() };
            let mut device = null_mut();
            call!(egl, c"eglQueryDevicesEXT"(1 => i32, &mut device => *mut Handle, &mut 0 => *mut i32) -> u32);
            let platform = |kind: u32, native: Handle| call!(egl, c"eglGetPlatformDisplayEXT"(kind => u32, native => Handle, null() => *const i32) -> Handle);
            let ways: [&dyn Fn() -> Option<Handle>; 3] = [
                &|| platform(PLATFORM_DEVICE, Some(device).filter(|device| !device.is_null())?),
                &|| platform(PLATFORM_SURFACELESS, null_mut()),
                &|| call!(egl, c"eglGetDisplay"(null_mut() => Handle) -> Handle),
            ];
            let starts = |&display: &Handle| {
                call!(egl, c"eglInitialize"(display => Handle, null_mut() => *mut i32, null_mut() => *mut i32) -> u32)
                    == Some(1)
            };
            let display = ways.iter().filter_map(|way| way()).find(starts);
            egl.display = display.ok_or_else(|| no_driver("EGL has no display that starts"))?;
            Ok(egl)
        }
    }

    /// Runs `work` in a fresh context, which takes its objects with it afterwards.
    pub fn with_context<T>(&self, flavour: Flavour, work: impl FnOnce(&Gl) -> T) -> Result<T, NoDriver> {
        let (name, api, bit, profile) = match flavour {
            Flavour::Es => ("OpenGL ES", OPENGL_ES_API, OPENGL_ES2_BIT, NONE),
            Flavour::Core | Flavour::Compatibility => ("OpenGL", OPENGL_API, OPENGL_BIT, PROFILE_MASK),
        };
        let wish = |&(major, minor)| [MAJOR_VERSION, major, MINOR_VERSION, minor, profile, CORE_PROFILE_BIT, NONE];
        let wishes = flavour.versions().iter().map(wish).chain((flavour != Flavour::Es).then_some([NONE; 7]));
        let display = self.display;
        // SAFETY: each signature is the one in EGL's headers, and each attribute list ends in NONE.
        unsafe {
            let (wanted, mut config) = ([SURFACE_TYPE, 0, RENDERABLE_TYPE, bit, NONE], null_mut());
            call!(self, c"eglBindAPI"(api => u32) -> u32);
            call!(self, c"eglChooseConfig"(display => Handle, wanted.as_ptr() => *const i32, &mut config => *mut Handle, 1 => i32, &mut 0 => *mut i32) -> u32);
            let create = |wish: [i32; 7]| call!(self, c"eglCreateContext"(display => Handle, config => Handle, null_mut() => Handle, wish.as_ptr() => *const i32) -> Handle);
            let make_current = |context: Handle| call!(self, c"eglMakeCurrent"(display => Handle, null_mut() => Handle, null_mut() => Handle, context => Handle) -> u32);
            let context = wishes.filter_map(create).find(|context| !context.is_null());
            let context = context.ok_or_else(|| no_driver(format!("EGL cannot make an {name} context")))?;
            make_current(context);
            let result = Gl::load(|name| self.address(name)).map(|gl| work(&gl));
            make_current(null_mut());
            call!(self, c"eglDestroyContext"(display => Handle, context => Handle) -> u32);
            result.map_err(no_driver)
        }
    }

    fn address(&self, name: &CStr) -> *const c_void {
        // SAFETY: the name is terminated, and the library stays loaded.
        unsafe { (self.get_proc_address)(name.as_ptr()) }
    }
}
