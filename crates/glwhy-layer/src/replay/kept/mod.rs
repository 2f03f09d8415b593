//! A frame whose events can be looked at, and repeated with private objects, once it is over.
//!
//! Each event keeps its state and inputs as they were. A texture is copied only if the frame goes on to change it.
//! Each target is read back where an event may have changed it, so every texel has a history.

mod blocks;
mod bounds;
mod builds;
mod compute;
mod description;
mod draw;
mod event;
mod frame;
mod images;
mod pieces;
mod probe;
mod programs;
mod read_back;
mod state;
mod store;
mod targets;
mod texture_copy;
mod texture_versions;
mod textures;
mod transfers;
mod vertices;
mod viewing;

pub use builds::{Builds, Variant};
pub use compute::trace_store;
pub use description::{Given, describe_draw};
pub use draw::KeptDraw;
pub use event::{Action, Event};
pub use frame::{KeptFrame, is_event};
pub use images::{Aspect, Image, Storage};
pub use pieces::THINNING;
pub use probe::{Filter, Replay, Run, TexelProbe, Trace};
pub use programs::KeptShader;
pub use state::State;
pub use store::{Purpose, digest_text};
pub use targets::{Sighted, Source, Write, read_by, window_colours};
pub use textures::{CARRIED_OVER, TextureRead};
pub use vertices::Part;
pub use viewing::{mask_texels, read_whole};
