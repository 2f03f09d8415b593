//! Counts the shaders that linked, but that the front end does not understand.

use crate::base::host::send;
use crate::base::sealing::Open;
use glwhy_checks::history::Linked;
use glwhy_checks::words::counted;
use glwhy_protocol::events::Event;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;

#[derive(Default)]
pub(super) struct Skipped {
    /// A hash of each text, since one shader may serve many programs.
    texts: FxHashSet<u64>,
    /// The first of them, and the reason.
    example: Option<String>,
}

impl Skipped {
    /// Takes the shaders of a link that succeeded, and tells the collector if the count has grown.
    pub fn count(&mut self, context: u32, shaders: &[Linked]) {
        let known = self.texts.len();
        for shader in shaders.iter().filter(|it| !it.source.is_empty()) {
            let source = shader.source.open();
            if let Some(reason) = source.why_not_understood() {
                self.texts.insert(FxBuildHasher.hash_one(source.text()));
                self.example.get_or_insert_with(|| format!("{}: {reason}", shader.label));
            }
        }
        if let Some(example) = self.example.as_ref().filter(|_| self.texts.len() > known) {
            let shaders = counted(self.texts.len() as u64, "shader");
            let text = format!("the code of {shaders} that glwhy does not understand ({example})");
            send(Event::Unexamined { topic: format!("shaders of context {context}"), text: Some(text) });
        }
    }
}
