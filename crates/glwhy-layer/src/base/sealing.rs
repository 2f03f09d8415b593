//! History holds each shader's source sealed, so that rules get only its facts. The layer has the key.

use glwhy_glsl::{Sealed, Source};
use std::sync::Arc;

struct Key;

pub fn seal(source: Source) -> Sealed {
    Sealed::new::<Key>(Arc::new(source))
}

pub trait Open {
    fn open(&self) -> &Arc<Source>;
}

impl Open for Sealed {
    fn open(&self) -> &Arc<Source> {
        self.open_with::<Key>()
    }
}
