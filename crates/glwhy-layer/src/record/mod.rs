//! Records history, after each call that ran and raised no error.

mod actions;
mod ati_shader;
mod bindings;
mod lifetimes;
mod names;
mod recent;
mod shader_writes;

pub(crate) use actions::{acted_on, allocates};
pub(crate) use bindings::{Bindings, Bound, bound};
pub(crate) use recent::Recent;
pub(crate) use shader_writes::record_shader_writes;

use crate::context::Context;
use crate::intercept::Live;
use crate::plan::Plan;
use actions::Action;
use glwhy_checks::history::History;
use glwhy_checks::{Call, Past};
use glwhy_gl::{Function, ObjectKind};
use glwhy_report::events::SiteId;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

/// How the calls of one function are recorded.
pub(crate) enum Recorder {
    /// It acts on one object, which it names or which is bound.
    Action(Action),
    /// The commonest such call.
    Uniform(Action),
    Make(ObjectKind),
    Delete(ObjectKind),
    Custom(fn(&mut Context, &Stamp)),
}

impl Recorder {
    pub fn of(function: &'static Function) -> Option<Self> {
        if let Some(record) = ati_shader::recorder(function) {
            return Some(Self::Custom(record));
        }
        if function.func == glwhy_gl::Func::LabelObjectEXT {
            return Some(Self::Custom(names::label));
        }
        let custom =
            || bindings::recorder(function.family).or_else(|| names::recorder(function.family)).map(Self::Custom);
        lifetimes::recorder(function).or_else(custom).or_else(|| actions::recorder(function))
    }
}

/// A call, with when and where it was made.
#[derive(Clone, Copy)]
pub(crate) struct Stamp<'a> {
    pub call: Call<'a>,
    site: SiteId,
    frame: u64,
    context: u32,
    order: u64,
}

impl<'a> Stamp<'a> {
    #[inline(always)]
    fn new(context: &Context, call: Call<'a>, site: SiteId) -> Self {
        let History { frame, context, order, .. } = context.history;
        Self { call, site, frame, context, order }
    }

    pub fn of(context: &Context, live: &Live<'a>) -> Self {
        Self::new(context, live.call, live.visit.site)
    }

    /// An argument that is a name, an index or an enumerant.
    #[inline(always)]
    fn uint(&self, position: usize) -> u32 {
        self.call.words[position] as u32
    }

    pub fn past(&self) -> Past {
        let Self { site, frame, context, order, call } = *self;
        Past { site, frame, context, order, func: call.function.func, words: call.words.to_vec() }
    }

    /// Overwrites in place, so that a steady frame allocates nothing.
    #[inline(always)]
    fn overwrite(&self, past: &mut Past) {
        (past.site, past.frame, past.context, past.order) = (self.site, self.frame, self.context, self.order);
        past.func = self.call.function.func;
        // Binds are spelt out, since calling `memcpy` would cost more than the copy.
        match (self.call.words, &mut past.words[..]) {
            (&[p], [a]) => *a = p,
            (&[p, q], [a, b]) => (*a, *b) = (p, q),
            (words, _) => {
                past.words.clear();
                past.words.extend_from_slice(words);
            }
        }
    }

    #[inline(always)]
    fn write(&self, place: &mut Option<Past>) {
        match place {
            Some(past) => self.overwrite(past),
            None => *place = Some(self.past()),
        }
    }

    #[inline(always)]
    fn put<K: Hash + Eq>(&self, map: &mut FxHashMap<K, Past>, key: K) {
        match map.entry(key) {
            Entry::Occupied(entry) => self.overwrite(entry.into_mut()),
            Entry::Vacant(entry) => _ = entry.insert(self.past()),
        }
    }
}

#[inline(always)]
pub(crate) fn record(context: &mut Context, plan: &Plan, call: Call, site: SiteId) {
    // Each use makes its own, so that the inlined ones stay in registers.
    let stamp = |context: &Context| Stamp::new(context, call, site);
    match &plan.recorder {
        None => {}
        Some(Recorder::Uniform(action)) => action.record_uniform(context, stamp(context)),
        Some(Recorder::Custom(record)) => record(context, &stamp(context)),
        Some(Recorder::Action(action)) => action.record(context, &stamp(context)),
        Some(Recorder::Make(kind)) => lifetimes::make(context, &stamp(context), *kind),
        Some(Recorder::Delete(kind)) => lifetimes::delete(context, &stamp(context), *kind),
    }
    let stamp = stamp(context);
    match context.history.last.get_mut(call.family() as usize) {
        Some(Some(past)) => stamp.overwrite(past),
        _ => record_first(&mut context.history.last, stamp),
    }
}

#[cold]
fn record_first(last: &mut Vec<Option<Past>>, stamp: Stamp) {
    let family = stamp.call.family() as usize;
    last.resize(last.len().max(family + 1), None);
    last[family] = Some(stamp.past());
}
