//! Turns call sites into stacks and source lines, no sooner than a finding needs them.

use crate::ProcessKey;
use crate::ownership::{self, Owner};
use crate::resolve::{Module, Resolver};
use crate::source::Sources;
use crate::stacks::{Stacks, Steps};
use glwhy_report::{Frame, Location, SiteId};
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::time::SystemTime;

/// The most call instructions that are resolved to learn whether a function was inlined more than once.
const MOST_INLINED_COPIES_SOUGHT: usize = 2000;

/// A resolved call site.
#[derive(Clone, Default)]
pub struct Place {
    pub stack: Vec<Frame>,
    pub location: Option<Location>,
    /// Stands in for `location` where there is no debug info.
    pub symbol: Option<String>,
    process: ProcessKey,
    steps: Steps,
    /// For each frame, its index in `steps`. Inlined functions share one.
    depths: Vec<usize>,
    /// For each frame, when its code was made from the source, where that is known.
    built: Vec<Option<SystemTime>>,
    /// Whether a library made the call of its own accord, even if the user's code is among the callers.
    pub is_librarys: bool,
    /// Whether the call is in a library's own compiled code, which a binding's `glBlendFunc` is not.
    pub is_inside_library: bool,
    /// The index of the frame that `location` or `symbol` stands for.
    own: usize,
}

impl Place {
    /// The indices of the place's own frame, and of its callers in the user's code.
    pub fn own_frames(&self) -> impl Iterator<Item = usize> {
        (self.own..self.stack.len()).filter(|&index| index == self.own || self.stack[index].user)
    }
}

struct Site {
    /// Each with the module that held it then: a library may be unloaded, and another take its addresses.
    addresses: Vec<(u64, Option<Arc<Module>>)>,
    script: Vec<Frame>,
    steps: Steps,
}

pub struct Places<R> {
    resolver: R,
    sources: Sources,
    starts: HashMap<ProcessKey, SystemTime>,
    modules: HashMap<ProcessKey, Vec<Arc<Module>>>,
    sites: HashMap<(ProcessKey, SiteId), Site>,
    stacks: HashMap<ProcessKey, Stacks>,
    /// The innermost frame at the addresses that were searched for inlined copies.
    innermost: HashMap<(ProcessKey, u64), Option<Frame>>,
    /// When the code was built at each address that lies in no known module.
    built: HashMap<(ProcessKey, u64), Option<SystemTime>>,
}

impl<R: Resolver> Places<R> {
    pub fn new(resolver: R) -> Self {
        let (starts, modules, sites, stacks, innermost, built) = Default::default();
        Self { resolver, sources: Sources::new(), starts, modules, sites, stacks, innermost, built }
    }

    pub fn set_start(&mut self, process: ProcessKey, time: SystemTime) {
        self.starts.insert(process, time);
    }

    pub fn add_module(&mut self, process: ProcessKey, module: Module) {
        self.resolver.prepare(&module);
        self.modules.entry(process).or_default().push(Arc::new(module));
    }

    pub fn remove_module(&mut self, process: ProcessKey, start: u64) {
        self.modules.entry(process).or_default().retain(|module| module.addresses.start != start);
        self.innermost.retain(|&(owner, _), _| owner != process);
    }

    pub fn add_site(&mut self, process: ProcessKey, id: SiteId, addresses: Vec<u64>, script: Vec<Frame>) {
        let digest = |frame: &Frame| BuildHasherDefault::<DefaultHasher>::new().hash_one((&frame.file, frame.line));
        let steps: Steps = if script.is_empty() { addresses[..].into() } else { script.iter().map(digest).collect() };
        self.stacks.entry(process).or_default().insert(steps.clone());
        let modules = self.modules.get(&process).map_or(&[][..], Vec::as_slice);
        let mut module_at =
            |address| holder(modules, address).or_else(|| self.resolver.module_at(address).map(Arc::new));
        let addresses = addresses.into_iter().map(|address| (address, module_at(address))).collect();
        self.sites.insert((process, id), Site { addresses, script, steps });
    }

    /// Those that a process has described so far, the oldest first.
    pub fn sites_of(&self, process: ProcessKey) -> Vec<SiteId> {
        let mut sites: Vec<_> = self.sites.keys().filter(|it| it.0 == process).map(|it| it.1).collect();
        sites.sort_unstable_by_key(|it| it.0);
        sites
    }

    /// `called` is the GL function that was called there, where that is known.
    pub fn resolve(&mut self, process: ProcessKey, id: SiteId, called: Option<&str>) -> Place {
        let mut place = self.stack(process, id);
        let owners: Vec<_> = place.stack.iter().map(|frame| ownership::of(frame, called)).collect();
        let passes_on = |index: usize| match owners[index] {
            Owner::User => false,
            Owner::Library => ownership::is_binding(&place.stack[index]),
            Owner::Plumbing => true,
        };
        let maker = (place.own..place.stack.len()).find(|&index| !passes_on(index));
        for (frame, owner) in place.stack.iter_mut().zip(&owners) {
            frame.user = *owner == Owner::User;
            frame.file = frame.file.as_deref().map(|file| self.sources.shorten(file));
        }
        let is_vendored = |index: usize| place.stack[index].file.as_deref().is_some_and(ownership::is_vendored);
        place.is_librarys = maker.is_some_and(|index| owners[index] == Owner::Library || is_vendored(index));
        place.is_inside_library = owners.first() == Some(&Owner::Library);
        let rank = |&index: &usize| (owners[index], place.stack[index].line.is_none());
        let Some(own) = (place.own..place.stack.len()).min_by_key(rank) else { return Place::default() };
        let location = self.location_of(&place, own);
        let symbol = location.is_none().then(|| place.stack[own].to_string());
        Place { location, symbol, own, ..place }
    }

    /// The index of the frame that tells this call from the others that have been made through the same line so far.
    /// `None` if there were no others.
    pub fn telling_caller(&mut self, place: &Place) -> Option<usize> {
        let own_depth = *place.depths.get(place.own)?;
        let callers = || place.own_frames().skip(1);
        // Of the functions that were inlined at one address, the outermost is the one that has the address to itself.
        let outermost_at = |depth| callers().filter(|&index| place.depths[index] == depth).last();
        let forks = self.stacks.get(&place.process)?.forks(&place.steps, own_depth);
        // Stacks may part inside a library, as in two instances of a template.
        let caller_from = |fork| outermost_at(place.depths[callers().find(|&index| place.depths[index] >= fork)?]);
        let forked = forks.into_iter().rev().find_map(caller_from);
        forked.or_else(|| outermost_at(own_depth).filter(|_| self.has_inlined_copy(place)))
    }

    /// How many different stacks pass through the place's line, up to a limit.
    pub fn stacks_through(&self, place: &Place) -> usize {
        let count = |(stacks, &depth): (&Stacks, &usize)| stacks.count(&place.steps[..=depth]);
        self.stacks.get(&place.process).zip(place.depths.get(place.own)).map_or(0, count)
    }

    /// The line of one of the place's frames.
    pub fn location_of(&mut self, place: &Place, index: usize) -> Option<Location> {
        let frame = &place.stack[index];
        let (file, line) = frame.file.clone().zip(frame.line)?;
        let text = self.sources.line_as_built(&file, line, place.built[index]);
        let unquoted = text.is_none().then(|| self.sources.line(&file, line)).flatten();
        let digest = unquoted.as_deref().map(Location::digest_of);
        Some(Location { text, digest, column: frame.column.filter(|&column| column > 0), file, line })
    }

    /// What the frame's line holds now, without white space. It is for recognising the line, and is not shown.
    pub fn code_of(&mut self, frame: &Frame) -> Option<String> {
        Some(self.sources.line(frame.file.as_ref()?, frame.line?)?.split_whitespace().collect())
    }

    /// Whether another address of the same module stands for the same line. Addresses alone cannot show that.
    fn has_inlined_copy(&mut self, place: &Place) -> bool {
        let (process, depth) = (place.process, place.depths[place.own]);
        let modules = self.modules.get(&process).map_or(&[][..], Vec::as_slice);
        let (address, module) = (place.steps[depth], holder(modules, place.steps[depth]));
        let mut line_at = |address| {
            let resolve = || self.resolver.resolve(address, module.as_deref()).into_iter().next();
            self.innermost.entry((process, address)).or_insert_with(resolve).clone()
        };
        let own = line_at(address);
        let is_near = |other: &u64| module.as_ref().is_none_or(|module| module.addresses.contains(other));
        let others = self.stacks[&process].next_steps(&place.steps[..depth]).filter(|&other| other != address);
        others.filter(is_near).take(MOST_INLINED_COPIES_SOUGHT).any(|other| line_at(other) == own)
    }

    /// A place with only its frames. A script's take the place of the interpreter's, and `own` is the first of those.
    fn stack(&mut self, process: ProcessKey, id: SiteId) -> Place {
        let Some(site) = self.sites.get(&(process, id)) else { return Place::default() };
        let (mut stack, mut depths, mut built) = (Vec::new(), Vec::new(), Vec::new());
        for (depth, (address, module)) in site.addresses.iter().enumerate() {
            let module = module.clone().or_else(|| holder(self.modules.get(&process)?, *address));
            let place = Frame {
                module: module.as_ref().map(|module| module.path.clone()),
                offset: Some(address.wrapping_sub(module.as_ref().map_or(0, |module| module.bias))),
                ..Frame::default()
            };
            if !site.script.is_empty() && place.module_name().is_some_and(is_interpreter) {
                break;
            }
            if module.is_none() && stack.last().is_some_and(ownership::starts_threads) {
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
            depths.resize(stack.len(), depth);
            let mut ask = || self.resolver.built(*address, module.as_deref());
            // Without a module to tell it by, the resolver has to search.
            let time =
                if module.is_some() { ask() } else { *self.built.entry((process, *address)).or_insert_with(ask) };
            built.resize(stack.len(), time);
        }
        let own = if site.script.is_empty() { 0 } else { stack.len() };
        stack.extend(site.script.iter().cloned());
        depths.extend(0..site.script.len());
        built.resize(stack.len(), self.starts.get(&process).copied());
        Place { stack, process, steps: site.steps.clone(), depths, built, own, ..Place::default() }
    }
}

fn holder(modules: &[Arc<Module>], return_address: u64) -> Option<Arc<Module>> {
    modules.iter().rev().find(|module| module.addresses.contains(&return_address.wrapping_sub(1))).cloned()
}

fn is_interpreter(module_name: &str) -> bool {
    module_name.to_ascii_lowercase().trim_start_matches("lib").starts_with("python")
}
