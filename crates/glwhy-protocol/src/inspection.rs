//! What the layer and the command tell each other under `--inspect`.
//!
//! A *window* is a context together with a surface that it has shown a frame on. The command asks for a picture of one,
//! or for its next frame to be held, through the process's [`Counters`](crate::counters::Counters). While a frame is held
//! it sends one [`Order`] at a time, which gets a [`Reply`], and at last `null`.

use glwhy_report::capture::Capture;
use glwhy_report::pixel::Pixel;
use glwhy_report::{ImageId, Picture, Stage};
use serde::{Deserialize, Serialize};

/// Windows count from 1 in each process. In a request, this stands for the first to end a frame.
pub const ANY_WINDOW: u32 = u32::MAX;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum News {
    /// Sent for a window's first frame, and on request.
    Preview(Preview),
    Closed(u32),
    Held(Box<Held>),
    Reply(Box<Reply>),
    Resumed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Preview {
    pub window: u32,
    pub frame: u64,
    pub width: u32,
    pub height: u32,
    pub picture: Option<Picture>,
}

/// Why a frame is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Trigger {
    Page,
    Break,
    /// `--hold` names it.
    Number,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Held {
    pub window: u32,
    pub trigger: Trigger,
    pub capture: Capture,
    pub textures: Vec<Texture>,
    /// The whole text of the capture's shaders, by origin.
    pub sources: Vec<(String, String)>,
}

/// A texture that the frame read, between two changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Texture {
    pub name: String,
    pub format: String,
    /// The number of the first of `levels`.
    pub base: u32,
    /// The width, the height and the layers of each. A cube map has six layers, in the order of its faces.
    pub levels: Vec<[u32; 3]>,
    pub is_cube: bool,
    /// Whether a target, or a later state of the texture, stands for it in a list.
    pub is_repeat: bool,
    /// Whether some draw could not read it.
    pub is_incomplete: bool,
    /// The events that had it bound, each with its sampler or image.
    pub readers: Vec<(usize, String)>,
}

/// Events count as in the capture, and texels as in a [`Pixel`]. No `before` stands for the end of the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    Texels { image: ImageId, before: Option<usize> },
    Pixel { target: usize, before: Option<usize>, x: u16, y: u16 },
    Event(usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply {
    Texels(Texels),
    /// With the whole text of the shaders that it quotes, by origin.
    Pixel(Pixel, Vec<(String, String)>),
    Event(Course),
    Refusal(String),
}

/// All of one image, in rows from the bottom.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Texels {
    pub width: u32,
    pub height: u32,
    pub form: TexelForm,
    /// A zlib stream in base 64.
    pub data: String,
}

/// The first four have four parts to a texel, and the others one. Words have their low byte first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TexelForm {
    Bytes,
    Floats,
    Signed,
    Unsigned,
    /// A float.
    Depth,
    /// A word.
    Stencil,
    /// A byte that is 0 or 1.
    Mask,
}

/// What became of one event on its way through the pipeline.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Course {
    pub stages: Vec<Stage>,
    /// The capture's inputs that bear on the stage which blocked it.
    pub suspects: Vec<usize>,
    /// What it covers of its first target, with every test lifted.
    pub outline: Option<Texels>,
    /// What is not known of it, and why.
    pub notes: Vec<String>,
}
