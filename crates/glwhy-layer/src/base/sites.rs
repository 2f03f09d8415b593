//! Call sites: exact call stacks, at the cost of a lookup.
//!
//! A stack walk takes microseconds, and a return address alone does not tell one caller of a helper from another. So
//! a walk also notes where on the stack each return address lay. A later call from the same address and depth has the
//! same stack if those places still hold the same values.

use super::host::{cut, host, send};
use super::locks::lock;
use super::stack;
use glwhy_gl::Func;
use glwhy_protocol::events::Event;
use glwhy_report::{Frame, SiteId};
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// The frames kept of each stack.
const MAX_FRAMES: usize = 12;
/// Where a walk starts inside glwhy or the driver, the collector needs room to leave those frames out.
const MAX_UNTRIMMED_FRAMES: usize = 40;
/// Whole stacks in one process. Later ones keep their innermost frame.
const MAX_SITES: usize = 200_000;
/// Stacks that share a return address and depth, and are told apart.
const MAX_VARIANTS: usize = 256;
/// A thread may walk this many stacks, and one more for each `CALLS_PER_WALK` calls.
const FREE_WALKS: u64 = 30_000;
const CALLS_PER_WALK: u64 = 500;

/// Where a call came from.
#[derive(Clone, Copy)]
pub struct Caller {
    /// 0 where it is not known.
    pub return_address: usize,
    /// Where the return address is stored, or else an address in the wrapper's own frame.
    pub stack: usize,
}

/// A call's site, and how many calls have come from there, this one included.
#[derive(Clone, Copy)]
pub struct Visit {
    pub site: SiteId,
    pub count: u64,
    /// False where the budget allowed no walk, so that the site has at most its innermost frame.
    pub is_whole: bool,
}

/// The return address, the stack address, and a mix of the function with the script's stack.
type Key = (usize, usize, u64);

pub struct Known {
    key: Key,
    pub site: SiteId,
    /// How many calls have come from here, with those that `unwatched` still allows.
    count: Cell<u64>,
    /// How many of the next ones may take the short path.
    unwatched: Cell<u64>,
    /// The address of each outer frame's return address, and its value.
    witnesses: Box<[(usize, usize)]>,
}

impl Known {
    fn visit(&self) -> Visit {
        self.count.set(self.count.get() - self.unwatched.take() + 1);
        Visit { site: self.site, count: self.count.get(), is_whole: true }
    }

    pub fn last_visit(&self) -> Visit {
        Visit { site: self.site, count: self.count.get() - self.unwatched.get(), is_whole: true }
    }

    /// Counts a call that [`SiteCache::expected`] has let through.
    #[inline(always)]
    pub fn count_unwatched(&self) {
        self.unwatched.set(self.unwatched.get() - 1);
    }

    #[inline(always)]
    fn is_live(&self) -> bool {
        // SAFETY: a witness is read only if the frames inside it are the same as at the walk, so it lies in a live
        // frame of this stack.
        self.witnesses.iter().all(|&(at, value)| unsafe { *(at as *const usize) } == value)
    }
}

const SHORTCUTS: usize = 1024;

pub struct SiteCache {
    by_key: FxHashMap<Key, Vec<Rc<Known>>>,
    total: usize,
    /// For the low bits of a return address, the site that it led to last.
    shortcuts: [Option<Rc<Known>>; SHORTCUTS],
    /// The counts of sites that are not in `by_key`.
    other_counts: FxHashMap<SiteId, u64>,
    walks: u64,
    /// The last two witnesses of the first walk that reached the end of the stack.
    outermost: Option<[(usize, usize); 2]>,
    fingerprint: Option<fn() -> u64>,
    notices: &'static AtomicU64,
    /// The value of `notices` that has been acted on. Nothing cached is used while it is another.
    noticed: u64,
    /// How many of the process's unloaded modules have been forgotten here.
    forgotten: usize,
}

impl Default for SiteCache {
    fn default() -> Self {
        let fingerprint = host().and_then(|host| host.interpreter).map(|interpreter| interpreter.fingerprint);
        let (by_key, other_counts, shortcuts) = (FxHashMap::default(), FxHashMap::default(), [const { None }; _]);
        static NO_NOTICES: AtomicU64 = AtomicU64::new(0);
        Self {
            by_key,
            total: 0,
            shortcuts,
            other_counts,
            walks: 0,
            outermost: None,
            fingerprint,
            notices: host().map_or(&NO_NOTICES, |host| &host.counters.notices),
            noticed: u64::MAX,
            forgotten: 0,
        }
    }
}

impl SiteCache {
    #[inline(always)]
    fn by_shortcut(&self, key: Key) -> Option<&Known> {
        let known = self.shortcuts[key.0 % SHORTCUTS].as_deref();
        known.filter(|known| known.key == key && !self.has_notice() && known.is_live())
    }

    #[inline(always)]
    fn has_notice(&self) -> bool {
        self.notices.load(Relaxed) != self.noticed
    }

    #[cold]
    fn take_notice(&mut self) {
        self.noticed = self.notices.load(Relaxed);
        host().inspect(|host| host.platform.take_notice());
        let unloaded = lock(&SITES).get_or_insert_default().unloaded[self.forgotten..].to_vec();
        self.forgotten += unloaded.len();
        if unloaded.is_empty() {
            return;
        }
        let is_gone = |address: usize| unloaded.iter().any(|code| code.contains(&(address as u64)));
        self.by_key.retain(|key, variants| {
            variants.retain(|known| !is_gone(key.0) && !known.witnesses.iter().any(|&(_, address)| is_gone(address)));
            !variants.is_empty()
        });
        // Code that is loaded anew has to be walked anew, however often that happens.
        let total = self.by_key.values().map(Vec::len).sum();
        self.walks = self.walks.saturating_sub((self.total - total) as u64);
        self.total = total;
        self.shortcuts.fill(None);
    }

    /// The caller's site, if that is where its return address led last, and [`Self::allow`] still covers this call.
    #[inline(always)]
    pub fn expected(&self, caller: Caller, func: Func) -> Option<&Known> {
        self.by_shortcut((caller.return_address, caller.stack, func as u64)).filter(|known| known.unwatched.get() > 0)
    }

    /// After [`Self::visit`]: lets a number of further calls from that site be expected, unless a script may be running.
    #[inline(always)]
    pub fn allow(&self, caller: Caller, visit: Visit, calls: u64) {
        let known = self.shortcuts[caller.return_address % SHORTCUTS].as_deref();
        if let Some(known) = known.filter(|it| it.site == visit.site && visit.is_whole && self.fingerprint.is_none()) {
            known.count.set(known.count.get() - known.unwatched.replace(calls) + calls);
        }
    }

    #[inline(always)]
    pub fn visit(&mut self, caller: Caller, function: u16, calls: u64) -> Visit {
        let script = self.fingerprint.map_or(0, |fingerprint| fingerprint());
        let key = (caller.return_address, caller.stack, script ^ u64::from(function));
        self.by_shortcut(key).map(Known::visit).unwrap_or_else(|| self.search(caller, key, script != 0, calls))
    }

    #[inline(never)]
    fn search(&mut self, caller: Caller, key: Key, has_script: bool, calls: u64) -> Visit {
        if self.has_notice() {
            stack::with_room(|| self.take_notice());
        }
        let Some(known) = self.by_key.get(&key).into_iter().flatten().find(|known| known.is_live()) else {
            return stack::with_room(|| self.first_visit(caller, key, has_script, calls));
        };
        self.shortcuts[caller.return_address % SHORTCUTS].insert(known.clone()).visit()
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
        let (addresses, mut witnesses) = walk(caller);
        // A thread's two outermost frames are the C library's, and never change.
        if let Some(&outermost) = witnesses.last_chunk().filter(|_| addresses.len() < MAX_FRAMES)
            && stack::is_on_thread_stack(caller.stack)
            && *self.outermost.get_or_insert(outermost) == outermost
        {
            witnesses.truncate(witnesses.len() - outermost.len());
        }
        let site = intern(addresses, interpreter.filter(|_| has_script).map_or_else(Vec::new, |it| (it.frames)()));
        if caller.return_address == 0 || self.total >= MAX_SITES {
            return self.count_other(site);
        }
        let known = Rc::new(Known { key, site, count: 0.into(), unwatched: 0.into(), witnesses: witnesses.into() });
        self.by_key.entry(key).or_default().push(known.clone());
        self.total += 1;
        self.shortcuts[caller.return_address % SHORTCUTS].insert(known).visit()
    }

    fn count_other(&mut self, site: SiteId) -> Visit {
        let count = self.other_counts.entry(site).or_default();
        *count += 1;
        Visit { site, count: *count, is_whole: true }
    }
}

/// The site of a call for which no cached one can be used. It always walks the stack.
pub fn walk_from(caller: Caller) -> SiteId {
    let interpreter = host().and_then(|host| host.interpreter).filter(|it| (it.fingerprint)() != 0);
    stack::with_room(|| intern(walk(caller).0, interpreter.map_or_else(Vec::new, |it| (it.frames)())))
}

/// The site of a call of which only the return address is known.
pub fn at(return_address: usize) -> SiteId {
    intern(vec![return_address as u64], Vec::new())
}

/// The site of the call that led into the host's own code, which has no wrapper to tell it.
pub fn outside(is_own: fn(usize) -> bool) -> SiteId {
    let (mut caller, mut was_inside) = (None, false);
    stack::trace_beyond(0, |return_address, stack| {
        caller = Some(Caller { return_address, stack }).filter(|_| was_inside && !is_own(return_address));
        was_inside |= is_own(return_address);
        caller.is_none()
    });
    caller.map_or_else(SiteId::default, walk_from)
}

fn walk(caller: Caller) -> (Vec<u64>, Vec<(usize, usize)>) {
    let (mut addresses, mut witnesses) = (Vec::new(), Vec::new());
    let is_exact = caller.return_address != 0;
    if is_exact {
        addresses.push(caller.return_address as u64);
    }
    let visit = |address: usize, stored_at: usize| {
        // SAFETY: the unwinder has just read this frame.
        if address == 0 || (is_exact && unsafe { *(stored_at as *const usize) } != address) {
            return false;
        }
        addresses.push(address as u64);
        witnesses.push((stored_at, address));
        addresses.len() < if is_exact { MAX_FRAMES } else { MAX_UNTRIMMED_FRAMES }
    };
    stack::trace_beyond(caller.stack, visit);
    (addresses, witnesses)
}

type Stack = (Vec<u64>, Vec<Frame>);

#[derive(Default)]
pub struct Sites {
    ids: FxHashMap<Stack, SiteId>,
    last_id: u32,
    /// The addresses of each module that has been unloaded.
    unloaded: Vec<Range<u64>>,
}

pub static SITES: Mutex<Option<Sites>> = Mutex::new(None);

/// Forgets the stacks that pass through an unloaded module, so that code which takes its addresses gets new sites.
pub fn forget_code(addresses: Range<u64>) {
    let mut sites = lock(&SITES);
    let sites = sites.get_or_insert_default();
    sites.ids.retain(|(stack, _), _| !stack.iter().any(|address| addresses.contains(address)));
    sites.unloaded.push(addresses);
    host().inspect(|host| _ = host.counters.notices.fetch_add(1, Relaxed));
}

fn intern(addresses: Vec<u64>, script: Vec<Frame>) -> SiteId {
    let mut sites = lock(&SITES);
    let sites = sites.get_or_insert_default();
    let mut stack = (addresses, script);
    if sites.ids.len() >= MAX_SITES && !sites.ids.contains_key(&stack) {
        cut(&format!("more than {MAX_SITES} distinct call stacks; later ones have only their innermost frame"));
        stack.0.truncate(1);
        stack.1.truncate(1);
    }
    if let Some(&id) = sites.ids.get(&stack) {
        return id;
    }
    sites.last_id += 1;
    let id = SiteId(sites.last_id);
    // Sent under the lock, so that no other thread can use the id before it is described.
    send(Event::Site { id, addresses: stack.0.clone(), script: stack.1.clone() });
    sites.ids.insert(stack, id);
    id
}
