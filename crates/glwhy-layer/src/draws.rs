//! Decides which draws to look at, and runs the rules on them: look hard once, then trust.

use crate::context::Context;
use crate::intercept::Live;
use crate::record::{self, Bound};
use crate::reporter::{self, Origin};
use glwhy_checks::{Check, Draw, Subject};
use glwhy_gl::Family;
use glwhy_report::Severity;
use glwhy_report::events::{ObservationId, SiteId};
use rustc_hash::FxHashMap;

/// Draws that a context tells apart. Past this it starts afresh.
const MAX_KEYS: usize = 16_384;
/// Every one of a key's first draws is looked at. After that, each interval is `GROWTH` times the one before.
const ALWAYS_LOOKED_AT: u64 = 4;
const GROWTH: u64 = 4;
const LONGEST_INTERVAL: u64 = 16_381;
/// A context may take this many looks, and one more for each `CALLS_PER_LOOK` calls and for each frame.
const FREE_LOOKS: u64 = 1500;
const CALLS_PER_LOOK: u64 = 10_000;

/// A draw's call site and what is bound.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub site: SiteId,
    pub program: u32,
    pub vertex_array: u32,
    pub framebuffer: u32,
    pub textures: u64,
}

impl Key {
    #[inline(always)]
    fn new(site: SiteId, Bound { program, vertex_array, draw_framebuffer, textures, .. }: Bound) -> Self {
        Self { site, program, vertex_array, framebuffer: draw_framebuffer, textures }
    }
}

#[derive(Default)]
struct Record {
    draws: u64,
    next_look: u64,
    last_look_frame: u64,
    /// Provisional findings. While there are any, the key is looked at once a frame.
    held: Vec<ObservationId>,
}

impl Record {
    #[inline(always)]
    fn trusts_next(&self, frame: u64) -> bool {
        self.draws + 1 < self.next_look && (self.held.is_empty() || self.last_look_frame == frame)
    }
}

#[derive(Default)]
pub(crate) struct Draws {
    records: FxHashMap<Key, Record>,
    looks: u64,
    /// The keys whose records hold provisional findings.
    holding: Vec<Key>,
    /// What the last look that found anything found at each call site.
    findings: FxHashMap<SiteId, Vec<ObservationId>>,
    /// The draw in progress, and what was found in it, each with whether it is provisional.
    pending: Option<(Key, Vec<(ObservationId, bool)>)>,
}

impl Draws {
    /// Whether a rule has an error or a warning about the draws of a call site.
    pub fn is_faulted(&self, site: SiteId) -> bool {
        self.findings.get(&site).is_some_and(|found| found.iter().copied().any(reporter::is_fault))
    }

    #[inline(always)]
    pub fn has_pending(&self) -> bool {
        self.pending.is_some()
    }
}

/// Counts a draw that needs no look. Any other is left to [`before`].
#[inline(always)]
#[cfg_attr(not(all(target_arch = "x86_64", target_os = "linux")), allow(dead_code))]
pub(crate) fn passes(context: &mut Context, site: SiteId) -> bool {
    let record = context.bindings.known().and_then(|bound| context.draws.records.get_mut(&Key::new(site, bound)));
    record.filter(|record| record.trusts_next(context.history.frame)).map(|record| record.draws += 1).is_some()
}

#[inline(always)]
pub(crate) fn before(context: &mut Context, live: &Live) {
    if context.bracket.is_active() || matches!(live.call.family(), Family::NewList | Family::EndList) {
        return;
    }
    let key = Key::new(live.visit.site, record::bound(context));
    let (draws, frame) = (&mut context.draws, context.history.frame);
    if let Some(record) = draws.records.get_mut(&key) {
        let is_trusted = record.trusts_next(frame);
        record.draws += 1;
        if is_trusted {
            return;
        }
    }
    if draws.looks < FREE_LOOKS + context.history.order / CALLS_PER_LOOK + frame {
        look(context, live, key);
    }
}

/// What is found is only held: the draw may yet fail and have its error explained, or crash and leave just this.
#[cold]
fn look(context: &mut Context, live: &Live, key: Key) {
    let draws = &mut context.draws;
    if draws.records.len() >= MAX_KEYS {
        draws.records.retain(|_, record| !record.held.is_empty());
    }
    draws.looks += 1;
    let record = draws.records.entry(key).or_insert(Record { draws: 1, ..Record::default() });
    let interval = if record.draws < ALWAYS_LOOKED_AT { 1 } else { record.draws * (GROWTH - 1) + 1 };
    (record.next_look, record.last_look_frame) = (record.draws + interval.min(LONGEST_INTERVAL), context.history.frame);

    let origin = Origin { call: Some(&live.call), site: key.site, acted_on: None };
    let is_dispatch = live.call.family() == Family::DispatchCompute;
    let found = context.view(|view, claims| {
        let draw = Draw::new(view, live.call);
        let mut explained = Vec::new();
        let found = reporter::checks().iter().filter_map(|(rule, check, fuse)| {
            let look = match check {
                Check::OnDraw(look) if !is_dispatch => look,
                Check::OnDispatch(look) if is_dispatch => look,
                _ => return None,
            };
            let mut diagnosis = fuse.run(|| look(&draw))??;
            // In one look, a later finding on the same topic is a consequence of the first, even if it is graver.
            if diagnosis.subjects.iter().any(|subject| explained.contains(subject)) {
                return None;
            }
            if diagnosis.severity.unwrap_or(rule.info.severity) > Severity::Note {
                explained.extend(diagnosis.subjects.iter().copied().filter(|it| matches!(it, Subject::Topic(..))));
            }
            let is_provisional = std::mem::replace(&mut diagnosis.provisional, true);
            let subjects = diagnosis.subjects.clone();
            let id = reporter::report(view, claims, rule, diagnosis, origin)?;
            for subject in subjects.into_iter().filter(|_| !is_provisional) {
                if claims.root(view, subject).is_none() {
                    claims.claim(view.history, subject, id);
                }
            }
            Some((id, is_provisional))
        });
        found.collect()
    });
    context.draws.pending = Some((key, found));
}

/// Settles what [`look`] found, once the draw has run: for `glBegin`, at `glEnd`.
#[cold]
pub(crate) fn after(context: &mut Context, succeeded: bool) {
    let Some((key, found)) = context.draws.pending.take() else { return };
    for &(id, is_provisional) in &found {
        if !succeeded {
            reporter::withdraw(id);
        } else if !is_provisional {
            reporter::confirm(id);
        }
    }
    if !found.is_empty() {
        context.draws.findings.insert(key.site, found.iter().map(|(id, _)| *id).collect());
    }
    if let Some(record) = context.draws.records.get_mut(&key) {
        reporter::settle(&mut record.held, found.iter().map(|(id, _)| *id).collect());
        if !record.held.is_empty() && !context.draws.holding.contains(&key) {
            context.draws.holding.push(key);
        }
    }
    // A draw that is now made with other bindings, as when its texture has arrived, overturns what the old ones gave.
    let (Draws { records, holding, .. }, frame) = (&mut context.draws, context.history.frame);
    holding.retain(|old| {
        let Some(record) = records.get_mut(old) else { return false };
        if old.site == key.site && record.last_look_frame + 1 < frame {
            record.held.drain(..).filter(|id| found.iter().all(|(seen, _)| seen != id)).for_each(reporter::withdraw);
        }
        !record.held.is_empty()
    });
}
