//! Tells the command which file each address of a call stack belongs to, also after a library has been unloaded.

use crate::system::{self, Module, libraries};
use glwhy_protocol::events::{Build, Event};
use std::fs;
use std::ops::Range;

/// The modules that the command has been told of and that are still loaded.
#[derive(Default)]
pub struct Described(Vec<Module>);

fn addresses(module: &Module) -> Range<u64> {
    module.addresses.start as u64..module.addresses.end as u64
}

impl Described {
    /// The events that describe the modules of these addresses, where that has not been done.
    pub fn add(&mut self, stack: &[u64]) -> Vec<Event> {
        let is_unknown = |address: &&u64| !self.0.iter().any(|module| addresses(module).contains(address));
        let unknown: Vec<_> = stack.iter().filter(is_unknown).collect();
        let mut events = Vec::new();
        for module in if unknown.is_empty() { Vec::new() } else { libraries::loaded() } {
            let range = addresses(&module);
            if unknown.iter().any(|address| range.contains(address)) {
                let (path, loaded_file) = libraries::file_of(&module);
                let modified = fs::metadata(loaded_file).and_then(|file| file.modified()).ok();
                events.push(Event::Module {
                    path: path.to_string_lossy().into_owned(),
                    start: range.start,
                    end: range.end,
                    bias: module.bias as u64,
                    build: Build { id: system::build_id(module.bias), modified },
                });
                self.0.push(module);
            }
        }
        events
    }

    /// Forgets the modules that are not among those loaded, and gives their addresses.
    pub fn remove_unloaded(&mut self) -> Vec<Range<u64>> {
        let loaded = libraries::loaded();
        self.0.extract_if(.., |module| !loaded.contains(module)).map(|module| addresses(&module)).collect()
    }
}
