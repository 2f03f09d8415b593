//! Pictures in a report.

use serde::{Deserialize, Serialize};

/// A picture of a frame or of one draw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub caption: String,
    /// A PNG file in base 64.
    pub png: String,
}
