//! What the layer is told before the program starts.

use glwhy_target::Target;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Settings {
    pub strategy: Strategy,
    pub probe: Probing,
    /// The platform that the program is shown, and judged against.
    pub target: Option<Target>,
    /// Whether findings about invisible draws carry pictures.
    pub pictures: bool,
    /// End the process with success once it has shown this many frames.
    pub frames: Option<u64>,
    /// Stop in the debugger, or hold a frame, at findings of these rules. `error` stands for every error.
    pub break_on: Vec<String>,
    /// The rules whose findings the user leaves out.
    pub allowed: Vec<String>,
    /// The rules whose findings the user counts as warnings or errors, even if they are notes.
    pub raised: Vec<String>,
    /// The patterns of the debug groups in which the user suppresses findings.
    pub suppressed_groups: Vec<String>,
    pub why_draw: Vec<DrawQuestion>,
    pub why_pixel: Vec<PixelQuestion>,
    /// The frames to capture.
    pub captures: Vec<u64>,
    /// Whether a page may ask for pictures, and hold frames.
    pub inspect: bool,
    /// The frames to hold for that page.
    pub holds: Vec<u64>,
}

impl Settings {
    /// Whether the user asks about a picture, so that history must hold more of who set what.
    pub fn has_questions(&self) -> bool {
        self.inspect || !self.why_draw.is_empty() || !self.why_pixel.is_empty() || !self.captures.is_empty()
    }
}

/// A question with no frame is answered for the first, and for good in this one, when start-up is over.
pub const SETTLED_FRAME: u64 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PixelQuestion {
    /// From the top left.
    pub x: u32,
    pub y: u32,
    pub frame: Option<u64>,
}

/// How the layer hears of errors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Strategy {
    /// The best that each context offers.
    #[default]
    Auto,
    Callback,
    Log,
    Poll,
}

/// Which draws the layer experiments on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Probing {
    #[default]
    Auto,
    All,
    Off,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DrawQuestion {
    pub subject: DrawSubject,
    pub frame: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DrawSubject {
    Line {
        file: String,
        line: u32,
    },
    /// An object's label, or the names of nested groups, parted by ` > `.
    Name(String),
}

impl fmt::Display for DrawSubject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Line { file, line } => write!(f, "{file}:{line}"),
            Self::Name(name) => write!(f, "\"{name}\""),
        }
    }
}
