//! The functions of one context, each under whichever suffix the context offers.

use crate::consts::*;
use crate::profile::{Api, Profile, Version};
use crate::registry::{FUNCTION_COUNT, FUNCTIONS, Func};
use std::ffi::{CStr, c_char, c_void};
use std::fmt;

/// Why a context's functions could not be loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// The loader gave no `glGetString`.
    NoFunctions,
    /// `glGetString` gave no version, as it does when no context is current on this thread.
    NoContext,
    /// `GL_VERSION` holds no version number.
    UnknownVersion(String),
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoFunctions => f.write_str("the loader gave no glGetString"),
            Self::NoContext => f.write_str("no OpenGL context is current on this thread"),
            Self::UnknownVersion(text) => write!(f, "GL_VERSION is {text:?}, which holds no version number"),
        }
    }
}

impl std::error::Error for LoadError {}

/// Whether a loader found what it was asked for. `wglGetProcAddress` also fails with 1, 2, 3 and -1.
pub fn is_function(answer: *const c_void) -> bool {
    !matches!(answer as isize, -1..=3)
}

/// A method is a function's name without `gl`. Calling one that the context lacks does nothing and returns zero.
pub struct Gl {
    /// Indexed by canonical function; 0 where it is missing.
    addresses: Box<[usize]>,
    pub profile: Profile,
}

macro_rules! methods {
    ($($name:ident($($param:ident: $type:ty),*) -> $returns:ty;)*) => {
        #[allow(non_snake_case, clippy::too_many_arguments, clippy::missing_safety_doc, clippy::unused_unit)]
        impl Gl {
            $(
                #[inline]
                pub unsafe fn $name(&self, $($param: $type),*) -> $returns {
                    type Pointer = Option<unsafe extern "system" fn($($type),*) -> $returns>;
                    // SAFETY: the address is null or was loaded for this name, whose signature the registry gives. The
                    // caller vouches for the arguments, and that the context is current.
                    unsafe {
                        match std::mem::transmute::<usize, Pointer>(self.addresses[Func::$name as usize]) {
                            Some(function) => function($($param),*),
                            None => Default::default(),
                        }
                    }
                }
            )*
        }

        const METHODS: &[Func] = &[$(Func::$name),*];
    };
}

include!("generated/methods.rs");

impl Gl {
    /// Loads what the current context advertises. It raises no GL error.
    ///
    /// # Safety
    /// `loader` must return null or the named function, and no `glBegin` may be open.
    pub unsafe fn load(mut loader: impl FnMut(&CStr) -> *const c_void) -> Result<Self, LoadError> {
        let mut name = Vec::new();
        let mut address = |func: Func| {
            name.clear();
            name.extend(func.name().bytes().chain([0]));
            let found = CStr::from_bytes_with_nul(&name).map_or(std::ptr::null(), &mut loader);
            if is_function(found) { found as usize } else { 0 }
        };
        let mut gl = Self { addresses: vec![0; FUNCTION_COUNT].into(), profile: Profile::default() };
        for func in [Func::GetString, Func::GetStringi, Func::GetIntegerv] {
            gl.addresses[func as usize] = address(func);
        }
        if !gl.has(Func::GetString) {
            return Err(LoadError::NoFunctions);
        }
        // SAFETY: the caller's promise covers these three functions.
        gl.profile = unsafe { gl.read_profile() }?;

        gl.addresses[Func::GetStringi as usize] = 0;
        let is_method = |func: Func| METHODS.binary_search(&func).is_ok();
        // Sorted by name, an unsuffixed function comes before its suffixed forms.
        for function in FUNCTIONS.iter().filter(|function| is_method(function.canonical)) {
            if !gl.has(function.canonical) && gl.profile.offers(function.availability()) {
                gl.addresses[function.canonical as usize] = address(function.func);
            }
        }
        Ok(gl)
    }

    /// Whether the context advertises a function, under any suffix, and the loader gave it.
    pub fn has(&self, func: Func) -> bool {
        self.address(func) != 0
    }

    /// The address that the method for `func` calls, or 0.
    pub fn address(&self, func: Func) -> usize {
        self.addresses[func.info().canonical as usize]
    }

    /// `glGetIntegerv` for the first value of `name`; 0 if the driver refuses.
    ///
    /// # Safety
    /// The context must be current, and `name` must have at most 16 values.
    pub unsafe fn integer(&self, name: u32) -> i32 {
        let mut values = [0; 16];
        // SAFETY: the caller's promise.
        unsafe { self.GetIntegerv(name, values.as_mut_ptr()) };
        values[0]
    }

    unsafe fn read_profile(&self) -> Result<Profile, LoadError> {
        // SAFETY: the driver returns null or a static, terminated string.
        let text = |text: *const u8| unsafe {
            (!text.is_null()).then(|| CStr::from_ptr(text.cast()).to_string_lossy().into_owned())
        };
        // SAFETY: each name is asked for only in the versions that have it, and has one value.
        unsafe {
            let string = |name| text(self.GetString(name)).unwrap_or_default();
            let version_text = text(self.GetString(GL_VERSION)).ok_or(LoadError::NoContext)?;
            let version =
                Version::parse(&version_text).ok_or_else(|| LoadError::UnknownVersion(version_text.clone()))?;
            let mut profile =
                Profile { version, vendor: string(GL_VENDOR), renderer: string(GL_RENDERER), ..Profile::default() };
            if version_text.starts_with("OpenGL ES") {
                profile.api = Api::Es;
            }
            profile.version_text = version_text;
            if version >= Version(2, 0) {
                profile.glsl_version_text = string(GL_SHADING_LANGUAGE_VERSION);
            }
            profile.extensions = if version >= Version(3, 0) {
                let count = self.integer(GL_NUM_EXTENSIONS).max(0) as u32;
                (0..count).filter_map(|index| text(self.GetStringi(GL_EXTENSIONS, index))).collect()
            } else {
                string(GL_EXTENSIONS).split_whitespace().map(str::to_owned).collect()
            };
            if profile.gl(3, 0) || profile.es(3, 2) {
                profile.flags = self.integer(GL_CONTEXT_FLAGS) as u32;
            }
            let lacks_fixed_function = if profile.gl(3, 2) {
                self.integer(GL_CONTEXT_PROFILE_MASK) as u32 & GL_CONTEXT_CORE_PROFILE_BIT != 0
            } else {
                profile.gl(3, 1) && !profile.has_extension("GL_ARB_compatibility")
            };
            if lacks_fixed_function || (profile.gl(3, 0) && profile.flags & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT != 0)
            {
                profile.api = Api::Core;
            }
            Ok(profile)
        }
    }
}
