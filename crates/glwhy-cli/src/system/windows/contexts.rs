//! A context in a hidden window, from WGL.

use super::hidden_window::HiddenWindow;
use crate::driver::{Flavour, NoDriver};
use glwhy_gl::Gl;
use glwhy_gl::consts::GL_RENDERER;
use libloading::Library;
use std::ffi::{CStr, c_char, c_void};
use std::mem::{ManuallyDrop, transmute};
use std::ptr::{null, null_mut};

type Handle = *mut c_void;
type CreateWithAttributes = unsafe extern "system" fn(Handle, Handle, *const i32) -> Handle;

pub const WHICH_DRIVER: &str = "It asks the main display's driver. A program that uses another GPU may get another.";

const MAJOR_VERSION: i32 = 0x2091;
const MINOR_VERSION: i32 = 0x2092;
const PROFILE_MASK: i32 = 0x9126;
const CORE_PROFILE_BIT: i32 = 1;
const ES2_PROFILE_BIT: i32 = 4;

const ONLY_MICROSOFTS: &str = "Windows offers only its own OpenGL 1.1, which has no shaders, as it does without a graphics \
    driver, in most virtual machines and often over Remote Desktop; install the GPU's driver, log in at the machine \
    itself, or put Mesa's opengl32.dll beside glwhy.exe";
const NO_ES: &str = "this one makes no OpenGL ES contexts (WGL_EXT_create_context_es2_profile); to compile ES shaders, put \
    Mesa's opengl32.dll beside glwhy.exe";

/// `opengl32.dll`. It is not imported, so that the other commands start without it.
pub struct Contexts {
    /// Never unloaded, so that its functions stay valid.
    library: ManuallyDrop<Library>,
    get_proc_address: unsafe extern "system" fn(*const c_char) -> *const c_void,
    create: unsafe extern "system" fn(Handle) -> Handle,
    make_current: unsafe extern "system" fn(Handle, Handle) -> i32,
    delete: unsafe extern "system" fn(Handle) -> i32,
    get_string: unsafe extern "system" fn(u32) -> *const c_char,
}

impl Contexts {
    /// Makes sure that there is a driver with shaders.
    pub fn open() -> Result<Self, NoDriver> {
        let missing = |error: libloading::Error| NoDriver(format!("cannot use opengl32.dll: {error}"));
        // SAFETY: the environment has a lock on Windows, and each signature is the one in Windows' headers.
        let contexts = unsafe {
            // Mesa gives no warnings for a shader that it finds in its cache.
            std::env::set_var("MESA_SHADER_CACHE_DISABLE", "true");
            let library = ManuallyDrop::new(Library::new("opengl32.dll").map_err(missing)?);
            Self {
                get_proc_address: *library.get(b"wglGetProcAddress").map_err(missing)?,
                create: *library.get(b"wglCreateContext").map_err(missing)?,
                make_current: *library.get(b"wglMakeCurrent").map_err(missing)?,
                delete: *library.get(b"wglDeleteContext").map_err(missing)?,
                get_string: *library.get(b"glGetString").map_err(missing)?,
                library,
            }
        };
        // SAFETY: a context is current, and its strings are terminated.
        let is_microsofts = contexts.with_plain_context(|_| unsafe {
            let renderer = (contexts.get_string)(GL_RENDERER);
            !renderer.is_null() && CStr::from_ptr(renderer) == c"GDI Generic"
        })?;
        if is_microsofts { Err(NoDriver(ONLY_MICROSOFTS.into())) } else { Ok(contexts) }
    }

    /// Runs `work` in a fresh context, which takes its objects with it afterwards.
    pub fn with_context<T>(&self, flavour: Flavour, work: impl FnOnce(&Gl) -> T) -> Result<T, NoDriver> {
        let load_and_work = || {
            // SAFETY: `address` gives null or the named function.
            let gl = unsafe { Gl::load(|name| self.address(name)) };
            gl.map(|gl| work(&gl)).map_err(|error| NoDriver(error.to_string()))
        };
        // Only a current context gives the function that makes the other kinds.
        self.with_plain_context(|device| {
            let context = match flavour {
                Flavour::Compatibility => None,
                Flavour::Core => self.newest(device, CORE_PROFILE_BIT, flavour.versions()),
                Flavour::Es => {
                    Some(self.newest(device, ES2_PROFILE_BIT, flavour.versions()).ok_or(NoDriver(NO_ES.into()))?)
                }
            };
            match context {
                Some(context) => self.use_up(device, context, load_and_work)?,
                None => load_and_work(),
            }
        })?
    }

    /// Gives `work` a window's device, with the driver's newest compatibility context current.
    fn with_plain_context<T>(&self, work: impl FnOnce(Handle) -> T) -> Result<T, NoDriver> {
        let window = HiddenWindow::open();
        let window = window.map_err(|error| NoDriver(format!("cannot make a window for OpenGL: {error}")))?;
        // SAFETY: the device has a pixel format.
        let context = unsafe { (self.create)(window.device) };
        if context.is_null() {
            return Err(failure("make a context"));
        }
        self.use_up(window.device, context, || work(window.device))
    }

    /// A new context of the first of these versions that the driver makes. Another must be current.
    fn newest(&self, device: Handle, profile: i32, versions: &[(i32, i32)]) -> Option<Handle> {
        let address = self.address(c"wglCreateContextAttribsARB");
        // SAFETY: the signature is the extension's.
        let create = unsafe { transmute::<*const c_void, Option<CreateWithAttributes>>(address) }?;
        let attempt = |&(major, minor): &(i32, i32)| {
            let wish = [MAJOR_VERSION, major, MINOR_VERSION, minor, PROFILE_MASK, profile, 0];
            // SAFETY: the device has a pixel format, and the list ends in 0.
            unsafe { create(device, null_mut(), wish.as_ptr()) }
        };
        versions.iter().map(attempt).find(|context| !context.is_null())
    }

    /// Runs `work` with the context current, and deletes the context.
    fn use_up<T>(&self, device: Handle, context: Handle, work: impl FnOnce() -> T) -> Result<T, NoDriver> {
        // SAFETY: the context was made for this device, and nothing else has it.
        unsafe {
            let result = match (self.make_current)(device, context) {
                0 => Err(failure("make a context current")),
                _ => Ok(work()),
            };
            (self.make_current)(null_mut(), null_mut());
            (self.delete)(context);
            result
        }
    }

    /// The functions of OpenGL 1.1 are exports, and `wglGetProcAddress` has the rest.
    fn address(&self, name: &CStr) -> *const c_void {
        // SAFETY: the name is terminated, and an export is only taken as an address.
        unsafe {
            match (self.get_proc_address)(name.as_ptr()) {
                failed if !glwhy_gl::is_function(failed) => {
                    self.library.get::<*const c_void>(name.to_bytes_with_nul()).map_or(null(), |export| *export)
                }
                address => address,
            }
        }
    }
}

fn failure(task: &str) -> NoDriver {
    let error = std::io::Error::last_os_error();
    NoDriver(format!("WGL cannot {task}: {error}"))
}
