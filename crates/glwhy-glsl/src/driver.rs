//! The compiler that a log came from.

use crate::language::Version;

/// What is known of the context that compiled a shader. The default is to know nothing, as for a pasted log.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Driver {
    /// `GL_SHADING_LANGUAGE_VERSION`, such as "4.50" or "OpenGL ES GLSL ES 3.20".
    pub shading_language: String,
    /// Whether the context has the core profile.
    pub core: bool,
}

impl Driver {
    /// The newest version that the context compiles.
    pub fn newest(&self) -> Option<Version> {
        let number = self.shading_language.split_whitespace().find_map(|word| {
            let (major, minor) = word.split_once('.')?;
            let minor = format!("{:0<2}", minor.split('.').next()?);
            Some(u32::from(major.parse::<u8>().ok()?) * 100 + minor.get(..2)?.parse::<u32>().ok()?)
        })?;
        Some(Version { number, es: self.is_es() })
    }

    pub fn is_es(&self) -> bool {
        self.shading_language.contains("GLSL ES")
    }
}
