//! Pictures in a report, and the images of a held frame.

use serde::{Deserialize, Serialize};

/// A picture of a frame or of one draw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub caption: String,
    /// A PNG file in base 64.
    pub png: String,
}

/// One level and layer of something that a held frame wrote or read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ImageId {
    /// By its index in the capture.
    Target(usize),
    /// By its index among the frame's textures. `step` counts levels from its base.
    Texture { index: usize, step: u32, layer: u32 },
}
