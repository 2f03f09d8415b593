//! What the meaning of a shader depends on besides its text.

use std::sync::OnceLock;

/// What the driver that compiled a source has told.
#[derive(Clone, Debug, Default)]
pub(crate) struct Environment {
    /// Whether the context is OpenGL ES, which decides the language where there is no `#version`.
    pub es: bool,
    /// Whether each of the driver's macros that the text depends on is defined.
    pub macros: Vec<(Box<str>, bool)>,
}

/// Empty until the driver is asked. It tells no two sources apart, so that asking changes no comparison.
#[derive(Clone, Debug, Default)]
pub(crate) struct Told(pub OnceLock<Environment>);

impl PartialEq for Told {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Told {}
