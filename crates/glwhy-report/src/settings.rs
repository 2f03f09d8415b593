//! What the layer is told before the program starts.

use serde::{Deserialize, Serialize};

/// Names the command's private folder, and shows that a process runs under the command.
pub const RUN_FOLDER_VARIABLE: &str = "GLWHY_RUN_FOLDER";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Settings {
    pub strategy: Strategy,
    pub probe: Probing,
    /// Whether findings about invisible draws carry pictures.
    pub pictures: bool,
    /// End the process with success once it has shown this many frames.
    pub frames: Option<u64>,
    /// Raise SIGTRAP at findings of these rules. `error` stands for every error.
    pub break_on: Vec<String>,
    /// The rules whose findings the user leaves out.
    pub allowed: Vec<String>,
    /// The rules whose findings the user counts as warnings or errors, even if they are notes.
    pub raised: Vec<String>,
    /// The patterns of the debug groups in which the user suppresses findings.
    pub suppressed_groups: Vec<String>,
    pub why_draw: Option<DrawRequest>,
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

/// The draw that the user asked about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DrawRequest {
    Line { file: String, line: u32 },
    Group(String),
}
