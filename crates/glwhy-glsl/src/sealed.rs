//! A source as the rules about draws hold it: they can ask for its facts and quote it, but not read it.

use crate::facts::{Facts, Kept, Place};
use crate::{ShaderStage, Source};
use glwhy_report::ShaderLine;
use std::any::TypeId;
use std::sync::{Arc, OnceLock};

/// Only code that can name the type with which it was sealed gets the source back. Clones share their facts.
#[derive(Clone, Debug)]
pub struct Sealed(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    source: Arc<Source>,
    key: TypeId,
    kept: OnceLock<Box<Kept>>,
}

impl PartialEq for Sealed {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0.source, &other.0.source) || self.0.source == other.0.source
    }
}

impl Sealed {
    pub fn new<Key: 'static>(source: Arc<Source>) -> Self {
        Self(Arc::new(Contents { source, key: TypeId::of::<Key>(), kept: OnceLock::new() }))
    }

    /// # Panics
    /// If it was sealed with another key.
    pub fn open_with<Key: 'static>(&self) -> &Arc<Source> {
        assert!(self.0.key == TypeId::of::<Key>(), "a source is opened with the wrong key");
        &self.0.source
    }

    pub fn stage(&self) -> Option<ShaderStage> {
        self.0.source.stage()
    }

    pub fn is_empty(&self) -> bool {
        self.0.source.text().is_empty()
    }

    pub fn has_text_of(&self, other: &Self) -> bool {
        self.0.source.text() == other.0.source.text()
    }

    /// Only for a source that compiled. `None` if it is not understood.
    pub fn facts(&self) -> Option<Facts<'_>> {
        let shader = self.0.source.shader()?;
        Some(Facts::new(shader, self.0.kept.get_or_init(|| Box::new(Kept::of(shader)))))
    }

    /// The line on which `place` starts, with the place underlined. `origin` is what to call this source.
    pub fn quote(&self, origin: &str, place: Place, message: impl Into<String>) -> ShaderLine {
        self.0.source.quote(origin, place.bytes(), message)
    }
}
