//! Why no GL call was seen.

use crate::system::launch;
use crate::system::obstacles::{USUAL_REASONS, obstacle};
use std::ffi::OsStr;

/// The reason, if the program's file shows one, or else the usual ones.
pub fn reason(program: &OsStr, has_failed: bool) -> String {
    let name = program.display();
    match launch::locate(program).and_then(|path| obstacle(&path)) {
        Some(obstacle) => format!("{name} {obstacle}"),
        None if has_failed => {
            format!("{name} failed before its first GL call; perhaps it could not open a window or make a context")
        }
        None => format!("{name} {USUAL_REASONS}"),
    }
}
