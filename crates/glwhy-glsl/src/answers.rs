//! Remembers what scans of a source showed. Rules ask the same at every draw, and a whole scan is too large to keep.

use crate::{Scan, Source};
use std::any::Any;
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

/// By the question's address and its word.
#[derive(Debug, Default)]
pub(crate) struct Answers(Mutex<HashMap<(usize, String), Box<dyn Any + Send>>>);

impl Clone for Answers {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// They follow from the text, so they never tell two sources apart.
impl PartialEq for Answers {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Answers {}

impl Source {
    /// Scans only the first time that this question is asked about this word.
    pub fn ask<T: Clone + Send + 'static>(&self, word: &str, question: fn(&Scan, &str) -> T) -> T {
        let known = || self.answers.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (question as usize, word.to_owned());
        if let Some(answer) = known().get(&key).and_then(|answer| answer.downcast_ref::<T>()) {
            return answer.clone();
        }
        let answer = question(&self.scan(), word);
        known().insert(key, Box::new(answer.clone()));
        answer
    }
}

#[cfg(test)]
mod tests {
    use crate::{Scan, ShaderStage, Source};
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    #[test]
    fn each_question_about_each_word_is_answered_once() {
        static SCANS: AtomicU32 = AtomicU32::new(0);
        let is_declared: fn(&Scan, &str) -> bool = |scan, word| {
            SCANS.fetch_add(1, Relaxed);
            scan.variable(word).is_some()
        };
        let source = Source::from_text(ShaderStage::Vertex, "uniform float a; void main() {}");
        assert_eq!(["a", "b", "a", "b"].map(|word| source.ask(word, is_declared)), [true, false, true, false]);
        assert_eq!(SCANS.load(Relaxed), 2);
        assert!(!source.ask("a", |scan, word| scan.is_used(word)));
    }
}
