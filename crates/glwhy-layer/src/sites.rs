//! Call sites: exact call stacks, at the cost of a lookup.
//!
//! A stack walk takes microseconds, and a return address alone does not tell one caller of a helper from another. So
//! a walk also notes where on the stack each return address lay. A later call from the same address and depth has the
//! same stack if those places still hold the same values.

use crate::entry::Caller;
use crate::guard::lock;
use crate::host::{host, send};
use glwhy_gl::Func;
use glwhy_report::Frame;
use glwhy_report::events::{Event, SiteId};
use rustc_hash::FxHashMap;
use std::sync::Mutex;

/// The frames kept of each stack.
const MAX_FRAMES: usize = 12;
/// Where a walk starts inside glwhy or the driver, the collector needs room to leave those frames out.
const MAX_UNTRIMMED_FRAMES: usize = 40;
/// Distinct stacks in one process.
const MAX_SITES: usize = 200_000;
/// Stacks that share a return address and depth, and are told apart.
const MAX_VARIANTS: usize = 256;
/// A thread may walk this many stacks, and one more for each `CALLS_PER_WALK` calls.
const FREE_WALKS: u64 = 30_000;
const CALLS_PER_WALK: u64 = 500;

/// A call's site, and how many calls have come from there, this one included.
#[derive(Clone, Copy)]
pub(crate) struct Visit {
    pub site: SiteId,
    pub count: u64,
    /// False where the budget allowed no walk, so that the site has at most its innermost frame.
    pub is_whole: bool,
}

/// The return address, the stack address, and a mix of the function with the script's stack.
type Key = (usize, usize, u64);

struct Known {
    key: Key,
    visit: Visit,
    /// The address of each outer frame's return address, and its value.
    witnesses: Box<[(usize, usize)]>,
}

impl Known {
    #[inline(always)]
    fn is_live(&self) -> bool {
        // SAFETY: a witness is read only if the frames inside it are the same as at the walk, so it lies in a live
        // frame of this stack.
        self.witnesses.iter().all(|&(at, value)| unsafe { *(at as *const usize) } == value)
    }
}

const SHORTCUTS: usize = 1024;

pub(crate) struct SiteCache {
    known: Vec<Known>,
    /// Indices into `known`.
    by_key: FxHashMap<Key, Vec<u32>>,
    /// For the low bits of a return address, the index that it led to last.
    shortcuts: [u32; SHORTCUTS],
    /// The counts of sites that are not in `known`.
    other_counts: FxHashMap<SiteId, u64>,
    walks: u64,
    fingerprint: Option<fn() -> u64>,
}

impl Default for SiteCache {
    fn default() -> Self {
        let fingerprint = host().and_then(|host| host.interpreter).map(|interpreter| interpreter.fingerprint);
        let (known, by_key, other_counts) = Default::default();
        Self { known, by_key, shortcuts: [0; _], other_counts, walks: 0, fingerprint }
    }
}

impl SiteCache {
    /// The last visit to the caller's site, if that is where its return address led last and no script can be running.
    #[inline(always)]
    #[cfg_attr(not(all(target_arch = "x86_64", target_os = "linux")), allow(dead_code))]
    pub fn expected(&mut self, caller: Caller, func: Func) -> Option<&mut Visit> {
        let known = self.known.get_mut(self.shortcuts[caller.return_address % SHORTCUTS] as usize)?;
        let is_same = self.fingerprint.is_none() && known.key == (caller.return_address, caller.stack, func as u64);
        (is_same && known.is_live()).then_some(&mut known.visit)
    }

    #[inline(always)]
    pub fn visit(&mut self, caller: Caller, function: u16, calls: u64) -> Visit {
        let script = self.fingerprint.map_or(0, |fingerprint| fingerprint());
        let key = (caller.return_address, caller.stack, script ^ u64::from(function));
        let shortcut = self.shortcuts[caller.return_address % SHORTCUTS] as usize;
        match self.known.get_mut(shortcut).filter(|known| known.key == key && known.is_live()) {
            Some(known) => {
                known.visit.count += 1;
                known.visit
            }
            None => self.search(caller, key, script != 0, calls),
        }
    }

    #[inline(never)]
    fn search(&mut self, caller: Caller, key: Key, has_script: bool, calls: u64) -> Visit {
        let variants = self.by_key.get(&key).map_or(&[][..], Vec::as_slice);
        let Some(&index) = variants.iter().find(|&&index| self.known[index as usize].is_live()) else {
            return self.first_visit(caller, key, has_script, calls);
        };
        self.shortcuts[caller.return_address % SHORTCUTS] = index;
        let visit = &mut self.known[index as usize].visit;
        visit.count += 1;
        *visit
    }

    #[cold]
    fn first_visit(&mut self, caller: Caller, key: Key, has_script: bool, calls: u64) -> Visit {
        let interpreter = host().and_then(|host| host.interpreter);
        let has_room = self.by_key.get(&key).is_none_or(|variants| variants.len() < MAX_VARIANTS);
        if !has_room || self.walks > FREE_WALKS + calls / CALLS_PER_WALK {
            let shallow = (caller.return_address != 0).then(|| intern(vec![caller.return_address as u64], Vec::new()));
            return Visit { is_whole: false, ..self.count_other(shallow.unwrap_or_default()) };
        }
        self.walks += 1;
        let (addresses, witnesses) = walk(caller);
        let site = intern(addresses, interpreter.filter(|_| has_script).map_or_else(Vec::new, |it| (it.frames)()));
        if caller.return_address == 0 || self.known.len() >= MAX_SITES {
            return self.count_other(site);
        }
        let visit = Visit { site, count: 1, is_whole: true };
        self.by_key.entry(key).or_default().push(self.known.len() as u32);
        self.known.push(Known { key, visit, witnesses: witnesses.into() });
        visit
    }

    fn count_other(&mut self, site: SiteId) -> Visit {
        let count = self.other_counts.entry(site).or_default();
        *count += 1;
        Visit { site, count: *count, is_whole: true }
    }
}

/// The site of a call for which no cached one can be used. It always walks the stack.
pub(crate) fn walk_from(caller: Caller) -> SiteId {
    let interpreter = host().and_then(|host| host.interpreter).filter(|it| (it.fingerprint)() != 0);
    intern(walk(caller).0, interpreter.map_or_else(Vec::new, |it| (it.frames)()))
}

fn walk(caller: Caller) -> (Vec<u64>, Vec<(usize, usize)>) {
    let (mut addresses, mut witnesses) = (Vec::new(), Vec::new());
    let is_exact = caller.return_address != 0;
    if is_exact {
        addresses.push(caller.return_address as u64);
    }
    let visit = |frame: &backtrace::Frame| {
        // A frame's stack pointer lies just above the address that its callee returns to.
        let (address, stored_at) = (frame.ip() as usize, (frame.sp() as usize).wrapping_sub(size_of::<usize>()));
        if stored_at <= caller.stack {
            return true;
        }
        // SAFETY: the unwinder has just read this frame.
        if address == 0 || (is_exact && unsafe { *(stored_at as *const usize) } != address) {
            return false;
        }
        addresses.push(address as u64);
        witnesses.push((stored_at, address));
        addresses.len() < if is_exact { MAX_FRAMES } else { MAX_UNTRIMMED_FRAMES }
    };
    backtrace::trace(visit);
    (addresses, witnesses)
}

type Stack = (Vec<u64>, Vec<Frame>);

pub(crate) static SITES: Mutex<Option<FxHashMap<Stack, SiteId>>> = Mutex::new(None);

fn intern(addresses: Vec<u64>, script: Vec<Frame>) -> SiteId {
    let mut sites = lock(&SITES);
    let sites = sites.get_or_insert_default();
    let stack = (addresses, script);
    if let Some(&id) = sites.get(&stack) {
        return id;
    }
    if sites.len() >= MAX_SITES {
        crate::reporter::cut(&format!("more than {MAX_SITES} distinct call stacks; later ones have no location"));
        return SiteId(0);
    }
    let id = SiteId(sites.len() as u32 + 1);
    // Sent under the lock, so that no other thread can use the id before it is described.
    send(Event::Site { id, addresses: stack.0.clone(), script: stack.1.clone() });
    sites.insert(stack, id);
    id
}
