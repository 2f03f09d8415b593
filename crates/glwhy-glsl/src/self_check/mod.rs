//! Checks the front end itself, for tests, fuzzing and `cargo xtask corpus`.

mod claims;

use crate::tree::Tree;
use crate::{Source, front};

/// A source's tree, and nothing that is worked out from it.
pub struct Typed(Tree);

impl Typed {
    /// The error says why the source is not understood.
    pub fn new(source: &Source) -> Result<Self, String> {
        front::parse(source).map(Self)
    }

    /// The text with its macros expanded.
    pub fn print(&self) -> String {
        self.0.print()
    }

    /// A text that compiles only if the driver agrees with the types of the expressions and the values of the constants.
    pub fn print_claims(&self) -> String {
        claims::print(&self.0)
    }

    /// The first promise of the tree's documentation that does not hold. `source` is what it was made from.
    pub fn broken_invariant(&self, source: &Source) -> Option<&'static str> {
        front::check_invariants(&self.0, source).err()
    }
}
