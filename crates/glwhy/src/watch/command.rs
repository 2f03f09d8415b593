//! What the `glwhy` command's own layer has seen of this process.
//!
//! Two layers, one on the other, would report each mistake twice and take each other's queries for the program's. So
//! under the command the library has none, and reads the files that the command reads.

use glwhy_report::counters::{Counters, MAX_OBSERVATIONS};
use glwhy_report::events::Event;
use glwhy_report::settings::RUN_FOLDER_VARIABLE;
use std::io;
use std::mem::offset_of;
use std::path::PathBuf;
use std::sync::LazyLock;

/// A child whose parent cleared `LD_PRELOAD` still has the other variable, and nothing watches it.
static RUN_FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let is_preloaded = std::env::var_os("LD_PRELOAD").is_some_and(|list| list.to_string_lossy().contains("glwhy"));
    std::env::var_os(RUN_FOLDER_VARIABLE).filter(|_| is_preloaded).map(PathBuf::from)
});

pub(super) fn is_watching() -> bool {
    RUN_FOLDER.is_some()
}

#[derive(Default)]
pub(super) struct Seen {
    pub events: Vec<Event>,
    /// By observation. It is empty before the process's first GL call.
    pub counts: Vec<u64>,
}

pub(super) fn read() -> io::Result<Seen> {
    let Some(folder) = &*RUN_FOLDER else { return Ok(Seen::default()) };
    let mut newest = None;
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "counters") {
            let bytes = std::fs::read(&path)?;
            if numbers(&bytes, offset_of!(Counters, process_id)).next() == Some(std::process::id().into()) {
                // After an `exec`, the earlier program's files have the same process id.
                newest = newest.max(Some((path.metadata()?.modified()?, path, bytes)));
            }
        }
    }
    let Some((_, path, bytes)) = newest else { return Ok(Seen::default()) };
    if bytes.len() != size_of::<Counters>() {
        return Err(io::Error::other("the command is of another version than the library"));
    }
    let lines = match std::fs::read(path.with_extension("events")) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        other => other?,
    };
    // Another thread may be writing the last line.
    let whole = lines.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
    Ok(Seen {
        events: whole.map(serde_json::from_slice).collect::<Result<_, _>>()?,
        counts: numbers(&bytes, offset_of!(Counters, counts)).take(MAX_OBSERVATIONS).collect(),
    })
}

fn numbers(bytes: &[u8], offset: usize) -> impl Iterator<Item = u64> {
    bytes.get(offset..).unwrap_or_default().as_chunks().0.iter().map(|chunk| u64::from_ne_bytes(*chunk))
}
