//! Remembers what scans of a source showed. Rules ask the same at every draw, and a whole scan is too large to keep.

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

impl Answers {
    /// The answer that is kept for this question and word, or else the one that `find` gives.
    pub fn get_or_find<T: Clone + Send + 'static>(&self, question: usize, word: &str, find: impl FnOnce() -> T) -> T {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (question, word.to_owned());
        if let Some(answer) = known().get(&key).and_then(|answer| answer.downcast_ref::<T>()) {
            return answer.clone();
        }
        let answer = find();
        known().insert(key, Box::new(answer.clone()));
        answer
    }
}
