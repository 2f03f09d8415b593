//! What kind of context the driver granted.

use crate::consts::*;
use crate::registry::{Availability, Func, enums_with_value};
use std::collections::BTreeSet;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Api {
    /// Desktop OpenGL with the fixed-function pipeline.
    Compatibility,
    /// Desktop OpenGL without it: a core profile, or a forward-compatible context.
    Core,
    /// OpenGL ES.
    Es,
}

/// A major and a minor version number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u8, pub u8);

impl Version {
    /// Reads the first `major.minor` in a `GL_VERSION` string.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.trim_start_matches(|c: char| !c.is_ascii_digit()).split(|c: char| !c.is_ascii_digit());
        Some(Self(numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
    }

    /// From the registry's form: ten times the number.
    pub fn from_tenths(tenths: u8) -> Self {
        Self(tenths / 10, tenths % 10)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

#[derive(Clone, Debug)]
pub struct Profile {
    pub api: Api,
    pub version: Version,
    /// `GL_CONTEXT_FLAGS`, or 0 where the context cannot be asked.
    pub flags: u32,
    pub version_text: String,
    pub glsl_version_text: String,
    pub vendor: String,
    pub renderer: String,
    pub extensions: BTreeSet<String>,
}

impl Default for Profile {
    /// One that offers nothing.
    fn default() -> Self {
        Self {
            api: Api::Compatibility,
            version: Version(0, 0),
            flags: 0,
            version_text: String::new(),
            glsl_version_text: String::new(),
            vendor: String::new(),
            renderer: String::new(),
            extensions: BTreeSet::new(),
        }
    }
}

impl Profile {
    pub fn is_es(&self) -> bool {
        self.api == Api::Es
    }

    pub fn is_core(&self) -> bool {
        self.api == Api::Core
    }

    /// Whether this is desktop GL of at least that version.
    pub fn gl(&self, major: u8, minor: u8) -> bool {
        !self.is_es() && self.version >= Version(major, minor)
    }

    /// Whether this is OpenGL ES of at least that version.
    pub fn es(&self, major: u8, minor: u8) -> bool {
        self.is_es() && self.version >= Version(major, minor)
    }

    /// Takes the full name, such as `GL_KHR_debug`.
    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains(name)
    }

    pub fn is_debug(&self) -> bool {
        self.flags & GL_CONTEXT_FLAG_DEBUG_BIT != 0
    }

    pub fn is_no_error(&self) -> bool {
        self.flags & GL_CONTEXT_FLAG_NO_ERROR_BIT != 0
    }

    /// Whether the version or an advertised extension includes something.
    pub fn offers(&self, what: &Availability) -> bool {
        let (since, api_bit) = match self.api {
            Api::Compatibility => (what.gl, 1),
            Api::Core => (what.core, 2),
            Api::Es if self.version.0 < 2 => (if what.es1 { 10 } else { 0 }, 8),
            Api::Es => (what.es, 4),
        };
        (since != 0 && self.version >= Version::from_tenths(since))
            || what.extensions.iter().any(|&(name, apis)| apis & api_bit != 0 && self.has_extension(name))
    }

    /// Whether the context has this very function. [`Gl::has`](crate::Gl::has) also counts its other names.
    pub fn offers_function(&self, func: Func) -> bool {
        self.offers(func.info().availability())
    }

    /// Whether the context has an enumerant with this value, under any name.
    pub fn offers_enum(&self, value: u32) -> bool {
        enums_with_value(value).iter().any(|item| self.offers(item.availability()))
    }
}

impl fmt::Display for Profile {
    /// As in "OpenGL 3.3 core profile".
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.api {
            Api::Es => write!(f, "OpenGL ES {}", self.version),
            Api::Core => write!(f, "OpenGL {} core profile", self.version),
            Api::Compatibility if self.gl(3, 2) => write!(f, "OpenGL {} compatibility profile", self.version),
            Api::Compatibility => write!(f, "OpenGL {}", self.version),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Version;

    #[test]
    fn versions_are_read_from_each_form_of_the_string() {
        assert_eq!(Version::parse("4.5 (Core Profile) Mesa 22.3.6"), Some(Version(4, 5)));
        assert_eq!(Version::parse("OpenGL ES 3.2 NVIDIA 550.54"), Some(Version(3, 2)));
        assert_eq!(Version::parse("OpenGL ES-CM 1.1"), Some(Version(1, 1)));
        assert_eq!(Version::parse("4.6.0 - Build 31.0"), Some(Version(4, 6)));
        assert_eq!(Version::parse(""), None);
    }
}
