//! Tells whether the process has loaded an API that can write GL's objects without a GL call.
//!
//! CUDA and its like find their own entry points in private ways, so their calls cannot be watched.

use super::system::{OTHER_APIS, has_library};

pub fn loaded() -> Option<&'static str> {
    OTHER_APIS.iter().find(|(library, _)| has_library(library)).map(|found| found.1)
}
