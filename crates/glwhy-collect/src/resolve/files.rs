//! Resolves the addresses of other processes from their files, which outlast them.

use super::format::{Held, MOST_HELD, SymbolFile};
use super::{Module, Resolver};
use glwhy_protocol::events::Build;
use glwhy_report::Frame;
use std::collections::{HashMap, VecDeque};
use std::time::SystemTime;

/// A module's path and build.
type Key = (String, Build);

/// Parses a file only when an address in it is first asked for, and only if it is the build that was loaded.
#[derive(Default)]
pub struct FileResolver {
    /// The latest modules' files, which outlast a new build that takes their path.
    held: VecDeque<(Key, Held)>,
    files: HashMap<Key, Option<OpenFile>>,
}

struct OpenFile {
    symbols: SymbolFile,
    resolved: HashMap<u64, Vec<Frame>>,
}

fn key(module: &Module) -> Key {
    (module.path.clone(), module.build.clone())
}

impl FileResolver {
    fn file(&mut self, module: &Module) -> Option<&mut OpenFile> {
        let open = |key: &Key| {
            let held = self.held.iter().position(|(other, _)| other == key).and_then(|at| self.held.remove(at));
            let symbols = SymbolFile::open(module, held.map(|(_, held)| held))?;
            Some(OpenFile { symbols, resolved: HashMap::new() })
        };
        self.files.entry(key(module)).or_insert_with_key(open).as_mut()
    }
}

impl Resolver for FileResolver {
    fn resolve(&mut self, return_address: u64, module: Option<&Module>) -> Vec<Frame> {
        let frames = |module: &Module| {
            let call = return_address.wrapping_sub(module.bias).wrapping_sub(1);
            let OpenFile { symbols, resolved } = self.file(module)?;
            Some(resolved.entry(call).or_insert_with(|| frames_at(symbols, call)).clone())
        };
        module.and_then(frames).unwrap_or_default()
    }

    fn prepare(&mut self, module: &Module) {
        let key = key(module);
        if !self.files.contains_key(&key) && self.held.iter().all(|(other, _)| *other != key) {
            self.held.extend(Held::take(module).map(|held| (key, held)));
            self.held.drain(..self.held.len().saturating_sub(MOST_HELD));
        }
    }

    fn built(&mut self, _: u64, module: Option<&Module>) -> Option<SystemTime> {
        self.file(module?)?.symbols.modified()
    }
}

fn frames_at(symbols: &mut SymbolFile, address: u64) -> Vec<Frame> {
    let mut frames = symbols.debug_frames(address);
    if frames.is_empty() {
        frames.push(Frame::default());
    }
    if let Some(outermost) = frames.last_mut().filter(|frame| frame.function.is_none()) {
        outermost.function = symbols.function_at(address);
    }
    frames
}
