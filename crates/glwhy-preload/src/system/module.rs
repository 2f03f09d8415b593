//! A loaded executable or library.

use std::ops::Range;
use std::path::PathBuf;

#[derive(Clone, PartialEq, Eq)]
pub struct Module {
    /// As the loader has it. On Linux it is empty for the executable.
    pub name: PathBuf,
    pub addresses: Range<usize>,
    /// How much lower the file's own addresses are.
    pub bias: usize,
}
