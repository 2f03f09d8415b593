//! Turns call sites into stacks and source lines, no sooner than a finding needs them.

use crate::ProcessKey;
use crate::ownership::{self, Owner};
use crate::resolve::{Module, Resolver};
use crate::source::Sources;
use glwhy_report::events::SiteId;
use glwhy_report::{Frame, Location};
use std::collections::HashMap;
use std::sync::Arc;

/// A resolved call site.
#[derive(Default)]
pub struct Place {
    pub stack: Vec<Frame>,
    pub location: Option<Location>,
    /// Stands in for `location` where there is no debug info.
    pub symbol: Option<String>,
}

struct Site {
    /// Each with the module that held it then: a library may be unloaded, and another take its addresses.
    addresses: Vec<(u64, Option<Arc<Module>>)>,
    script: Vec<Frame>,
}

pub struct Places<R> {
    resolver: R,
    pub sources: Sources,
    modules: HashMap<ProcessKey, Vec<Arc<Module>>>,
    sites: HashMap<(ProcessKey, SiteId), Site>,
}

impl<R: Resolver> Places<R> {
    pub fn new(resolver: R) -> Self {
        Self { resolver, sources: Sources::new(), modules: HashMap::new(), sites: HashMap::new() }
    }

    pub fn add_module(&mut self, process: ProcessKey, module: Module) {
        self.modules.entry(process).or_default().push(Arc::new(module));
    }

    pub fn add_site(&mut self, process: ProcessKey, id: SiteId, addresses: Vec<u64>, script: Vec<Frame>) {
        let modules = self.modules.get(&process).map_or(&[][..], Vec::as_slice);
        let addresses = addresses.into_iter().map(|address| (address, holder(modules, address))).collect();
        self.sites.insert((process, id), Site { addresses, script });
    }

    /// `called` is the GL function that was called there, where that is known.
    pub fn resolve(&mut self, process: ProcessKey, id: SiteId, called: Option<&str>) -> Place {
        let (mut stack, script_start) = self.stack(process, id);
        let owners: Vec<_> = stack.iter().map(|frame| ownership::of(frame, called)).collect();
        for (frame, owner) in stack.iter_mut().zip(&owners) {
            frame.user = *owner == Owner::User;
            frame.file = frame.file.as_deref().map(|file| self.sources.shorten(file));
        }
        let best = (script_start..stack.len()).min_by_key(|&index| (owners[index], stack[index].line.is_none()));
        let Some(frame) = best.map(|index| &stack[index]) else { return Place::default() };
        let location = self.location_of(frame);
        let symbol = location.is_none().then(|| frame.to_string());
        Place { stack, location, symbol }
    }

    /// Sites that share a line in a helper, such as a `setMat4`, each get the line of the helper's caller.
    pub fn resolve_apart(&mut self, process: ProcessKey, ids: &[SiteId]) -> Vec<Place> {
        let mut places: Vec<Place> = ids.iter().map(|&id| self.resolve(process, id, None)).collect();
        let own_frames = |place: &Place| -> Vec<Frame> {
            place.stack.iter().filter(|frame| frame.user && frame.line.is_some()).cloned().collect()
        };
        let stacks: Vec<_> = places.iter().map(own_frames).collect();
        for (place, stack) in places.iter_mut().zip(&stacks) {
            let parts_at =
                |other: &Vec<Frame>| stack.iter().zip(other).position(|(a, b)| (&a.file, a.line) != (&b.file, b.line));
            if let Some(depth) = stacks.iter().filter_map(parts_at).filter(|&depth| depth > 0).min() {
                place.location = self.location_of(&stack[depth]);
            }
        }
        places
    }

    fn location_of(&mut self, frame: &Frame) -> Option<Location> {
        let (file, line) = frame.file.clone().zip(frame.line)?;
        Some(Location {
            text: self.sources.line(&file, line),
            column: frame.column.filter(|&column| column > 0),
            file,
            line,
        })
    }

    /// The frames, and where the script's own start. They take the place of the interpreter's.
    fn stack(&mut self, process: ProcessKey, id: SiteId) -> (Vec<Frame>, usize) {
        let Some(site) = self.sites.get(&(process, id)) else { return (Vec::new(), 0) };
        let mut stack = Vec::new();
        for (address, module) in &site.addresses {
            let module = module.clone().or_else(|| holder(self.modules.get(&process)?, *address));
            let place = Frame {
                module: module.as_ref().map(|module| module.path.clone()),
                offset: Some(address.wrapping_sub(module.as_ref().map_or(0, |module| module.bias))),
                ..Frame::default()
            };
            if !site.script.is_empty() && place.module_name().is_some_and(is_interpreter) {
                break;
            }
            let mut frames = self.resolver.resolve(*address, module.as_deref());
            if frames.is_empty() {
                frames.push(Frame::default());
            }
            stack.extend(frames.into_iter().map(|frame| Frame {
                module: place.module.clone().or(frame.module),
                offset: place.offset,
                line: frame.line.filter(|&line| line > 0),
                ..frame
            }));
        }
        let script_start = if site.script.is_empty() { 0 } else { stack.len() };
        stack.extend(site.script.iter().cloned());
        (stack, script_start)
    }
}

fn holder(modules: &[Arc<Module>], return_address: u64) -> Option<Arc<Module>> {
    modules.iter().rev().find(|module| module.addresses.contains(&return_address.wrapping_sub(1))).cloned()
}

fn is_interpreter(module_name: &str) -> bool {
    module_name.trim_start_matches("lib").starts_with("python")
}
