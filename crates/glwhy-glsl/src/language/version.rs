//! Versions of the shading language.

use glwhy_target::Language;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    /// As `#version` writes it, such as 330.
    pub number: u32,
    pub es: bool,
}

impl Version {
    pub(crate) const DESKTOP: [u32; 13] = [110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
    pub(crate) const ES: [u32; 4] = [100, 300, 310, 320];

    pub fn all() -> impl Iterator<Item = Self> {
        let of = |numbers: &'static [u32], es| numbers.iter().map(move |&number| Self { number, es });
        of(&Self::DESKTOP, false).chain(of(&Self::ES, true))
    }

    /// What a shader without `#version` is compiled as.
    pub fn default_for(es: bool) -> Self {
        Self { number: if es { 100 } else { 110 }, es }
    }

    /// Whether this is at least `desktop` or `es`, whichever applies.
    pub fn at_least(self, desktop: u32, es: u32) -> bool {
        self.number >= if self.es { es } else { desktop }
    }

    /// The line that asks for this version.
    pub fn directive(self) -> String {
        format!("#version {}", Language::from(self))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GLSL {}{}.{:02}", if self.es { "ES " } else { "" }, self.number / 100, self.number % 100)
    }
}

impl From<Version> for Language {
    fn from(Version { number, es }: Version) -> Self {
        Self { number, es }
    }
}

impl From<Language> for Version {
    fn from(Language { number, es }: Language) -> Self {
        Self { number, es }
    }
}
