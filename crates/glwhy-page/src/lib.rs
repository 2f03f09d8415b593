//! The page: one front end for `--inspect`, its saved files, and `--html`.
//!
//! The views are in `web/`, and `generated/` has them as one file. This crate puts findings, captures and pixels into
//! the words and shapes that those views lay out, so that they read as in the terminal. `web/src/model.ts` has the same
//! types.
//!
//! Internal to glwhy.
#![forbid(unsafe_code)]

mod card;
mod document;
mod frames;
mod input;
mod overview;
mod pixel;
mod place;
mod query;
mod run;
mod state;

pub use document::{POLICY, comparison, live, report};
pub use frames::{Frames, Json};
pub use query::{Query, Subject};
pub use run::{Comparison, Run};
pub use state::{Live, Phase, State, WindowEntry};
