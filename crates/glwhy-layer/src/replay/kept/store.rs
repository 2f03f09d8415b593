//! What the events of a frame share, and the memory that they may take.

use super::programs::KeptProgram;
use super::texture_versions::Textures;
use glwhy_checks::View;
use glwhy_checks::history::Moment;
use glwhy_gl::ObjectKind;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

/// For copies of buffers and textures, and for the history of targets.
const MOST_BYTES: u64 = 1 << 30;
pub const NO_ROOM: &str = "the kept frame has reached its limit of 1 GiB";
/// The driver is asked for so much at a time.
const STRETCH: u64 = 8 << 20;

/// What a frame is kept for.
#[derive(Clone, Copy, Default)]
pub struct Purpose {
    /// Its events will be repeated, which takes their data and the history of each texel.
    pub replays: bool,
    /// It will be compared with another, which takes digests of textures.
    pub compares: bool,
    /// The user will look at its textures, also at those that no shader can read.
    pub is_viewed: bool,
}

#[derive(Default)]
pub struct Room {
    used: u64,
    pub is_exceeded: bool,
}

impl Room {
    pub fn take(&mut self, bytes: u64) -> Result<(), &'static str> {
        let used = self.used.checked_add(bytes).filter(|&it| it <= MOST_BYTES);
        self.is_exceeded |= used.is_none();
        used.map(|used| self.used = used).ok_or(NO_ROOM)
    }
}

pub struct Bytes {
    pub data: Vec<u8>,
    pub digest: u64,
}

#[derive(Default)]
pub struct Store {
    pub purpose: Purpose,
    pub room: Room,
    /// By digest.
    bytes: FxHashMap<u64, Arc<Bytes>>,
    /// By name, and the number of the call that linked it.
    pub programs: FxHashMap<(u32, u64), Arc<KeptProgram>>,
    pub textures: Textures,
    /// By buffer, the last event of this frame whose shaders could write it.
    pub buffer_writers: FxHashMap<u32, (usize, Moment)>,
}

/// A draw or a dispatch whose shaders could write an object.
#[derive(Clone, Copy)]
pub struct ShaderWriter {
    /// `None` if it ran before this frame.
    pub event: Option<usize>,
    pub moment: Moment,
}

impl ShaderWriter {
    /// The last that history has seen, unless a call has filled the object since.
    pub fn known(view: &View, object: (ObjectKind, u32), filled: Option<Moment>) -> Option<Self> {
        let moment = Moment::from(&view.history.shader_writes.get(&object)?.0);
        filled.is_none_or(|it| it.order < moment.order).then_some(Self { event: None, moment })
    }
}

impl Store {
    /// `filled` is the last call that wrote the bytes in question.
    pub fn shader_writer(&self, view: &View, buffer: u32, filled: Option<Moment>) -> Option<ShaderWriter> {
        let own =
            self.buffer_writers.get(&buffer).filter(|(_, moment)| filled.is_none_or(|it| it.order <= moment.order));
        let own = own.map(|&(event, moment)| ShaderWriter { event: Some(event), moment });
        own.or_else(|| ShaderWriter::known(view, (ObjectKind::Buffer, buffer), filled))
    }

    /// Equal bytes are held once.
    pub fn keep(&mut self, data: Vec<u8>) -> Result<Arc<Bytes>, &'static str> {
        let digest = xxh3_64(&data);
        if !self.purpose.replays {
            return Ok(Arc::new(Bytes { data, digest }));
        } else if !self.bytes.contains_key(&digest) {
            self.room.take(data.len() as u64)?;
        }
        Ok(self.bytes.entry(digest).or_insert_with(|| Arc::new(Bytes { data, digest })).clone())
    }
}

/// Bytes of a buffer or, for buffer 0, of the program's memory.
pub fn read_bytes(view: &View, buffer: u32, offset: u64, length: u64) -> Option<Vec<u8>> {
    let mut all = Vec::new();
    for start in (0..Some(length).filter(|&it| it <= MOST_BYTES)?).step_by(STRETCH as usize) {
        all.append(&mut view.bytes_in(buffer, offset.checked_add(start)?, STRETCH.min(length - start))?);
    }
    Some(all)
}

/// Captures hold these, so neither the hash nor what it is given may change.
pub fn digest_text(digest: u64) -> String {
    format!("{digest:016x}")
}

pub fn digest_words(words: impl IntoIterator<Item = u32>) -> u64 {
    xxh3_64(&words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>())
}
