//! What the page has, and what the program is doing.

use glwhy_protocol::inspection::Trigger;
use serde::Serialize;

#[derive(Serialize)]
pub struct State {
    title: String,
    version: String,
    frames: Vec<FrameEntry>,
    /// `None` in a file.
    live: Option<Live>,
}

impl State {
    /// `version` is that of the glwhy which made the data.
    pub fn new(title: String, version: &str, frames: Vec<FrameEntry>, live: Option<Live>) -> Self {
        Self { title, version: version.to_owned(), frames, live }
    }
}

#[derive(Clone, Default, Serialize)]
pub struct FrameEntry {
    /// What a query calls it.
    pub id: usize,
    pub number: u64,
    pub window: Option<String>,
    pub trigger: Option<Trigger>,
    /// The queries that have been answered, and those of them that are about pixels.
    pub answers: Vec<String>,
    pub pixels: Vec<PixelEntry>,
}

#[derive(Clone, Serialize)]
pub struct PixelEntry {
    pub query: String,
    pub title: String,
}

#[derive(Serialize)]
pub struct Live {
    pub phase: Phase,
    pub windows: Vec<WindowEntry>,
    /// What long work the program waits for.
    pub work: Option<String>,
    /// How many frames were dropped to make room.
    pub dropped: usize,
}

#[derive(Serialize)]
#[serde(tag = "name", rename_all = "lowercase")]
pub enum Phase {
    Running,
    Counting {
        seconds: u64,
    },
    /// The next frame is to be held.
    Holding,
    Held {
        frame: usize,
    },
    Ended {
        how: String,
        is_crash: bool,
    },
}

#[derive(Serialize)]
pub struct WindowEntry {
    /// Its process's place in the run, and its number there.
    pub id: (usize, u32),
    pub title: String,
    pub is_chosen: bool,
}
