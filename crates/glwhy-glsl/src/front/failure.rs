//! Why a shader is not understood.

use crate::Source;

/// Boxed, so that the frames of recursive functions stay small.
#[derive(Debug)]
pub(super) struct Failure(Box<(u32, String)>);

pub(super) type Outcome<T> = Result<T, Failure>;

impl Failure {
    /// `offset` is a byte of the source.
    #[cold]
    pub fn new(offset: u32, reason: impl Into<String>) -> Self {
        Self(Box::new((offset, reason.into())))
    }

    pub fn describe(&self, source: &Source) -> String {
        let (offset, reason) = &*self.0;
        format!("line {}: {reason}", source.line_of(*offset as usize))
    }
}
