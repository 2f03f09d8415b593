//! What a program asks of a new context, and whether the target would grant it.

use super::attributes::{self, Dialect};
use crate::platform;
use crate::system::libraries;
use glwhy_layer::contexts::{self, Creation};
use glwhy_target::{Api, Request};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const COMPATIBILITY_BIT: i32 = 2;
/// Only GLX and WGL have it.
const ES_BIT: i32 = 4;
/// No driver grants it, and each refuses it in its own way.
const IMPOSSIBLE_MAJOR: i32 = 9;

/// Whether the driver has refused a version, and the program has lived on. It then has a list to go down.
static IS_FALLING_BACK: AtomicBool = AtomicBool::new(false);

pub struct Asked {
    pub creation: Creation,
    /// A list that the driver will refuse, to stand in for the program's.
    pub refused: Option<Vec<i32>>,
}

impl Asked {
    /// For a function that takes no attributes.
    pub fn plainly() -> Self {
        Self { creation: Creation { site: contexts::creation_site(libraries::is_own), version: None }, refused: None }
    }

    /// `is_es` tells whether the thread has chosen OpenGL ES, and is called only with a target.
    ///
    /// # Safety
    /// `list` must be null or pairs that end with `dialect.end`.
    pub unsafe fn with(list: *const i32, dialect: &Dialect, is_es: impl FnOnce() -> bool) -> Self {
        let mut asked = Self::plainly();
        let Some(target) = platform::settings().and_then(|it| it.target.as_ref()) else { return asked };
        // SAFETY: the caller's promise.
        let pairs = unsafe { attributes::pairs(list, dialect) };
        let [major, minor, profile] = dialect.version.map(|name| pairs.iter().rfind(|it| it.0 == name).map(|it| it.1));
        let Some(version) = major.map(|major| (major as u8, minor.unwrap_or(0) as u8)) else { return asked };
        asked.creation.version = Some(version);
        let api = match profile.unwrap_or(0) {
            _ if !IS_FALLING_BACK.load(Relaxed) => return asked,
            mask if mask & ES_BIT != 0 || is_es() => Api::Es,
            mask if mask & COMPATIBILITY_BIT == 0 && version >= (3, 2) => Api::Core,
            _ => Api::Compatibility,
        };
        let request = Request { api, version };
        if target.contexts.iter().any(|it| it.api == api && it.version < version) {
            contexts::refused(request, asked.creation.site);
            let raised = |(name, value)| [name, if name == dialect.version[0] { IMPOSSIBLE_MAJOR } else { value }];
            asked.refused = Some(pairs.into_iter().flat_map(raised).chain([dialect.end]).collect());
        }
        asked
    }

    /// The list to give the driver.
    pub fn list(&self, own: *const i32) -> *const i32 {
        self.refused.as_deref().map_or(own, <[i32]>::as_ptr)
    }

    pub fn note_outcome(&self, is_granted: bool) {
        if self.creation.version.is_some() {
            IS_FALLING_BACK.store(!is_granted, Relaxed);
        }
    }
}
