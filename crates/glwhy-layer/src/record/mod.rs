//! Records history, after each call that ran and raised no error.

mod actions;
mod ati_shader;
mod bindings;
mod lifetimes;
mod names;
mod recent;
mod shader_writes;

pub(crate) use actions::{acted_on, allocates};
pub(crate) use bindings::{Bindings, bound};
pub(crate) use recent::Recent;
pub(crate) use shader_writes::record_shader_writes;

use crate::context::Context;
use crate::intercept::Live;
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
    pub fn new(context: &Context, live: &Live<'a>) -> Self {
        let History { frame, context, order, .. } = context.history;
        Self { call: live.call, site: live.visit.site, frame, context, order }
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
        // Spelt out for the short calls, where calling `memcpy` would cost more than the copy.
        match (&mut past.words[..], self.call.words) {
            ([a], &[p]) => *a = p,
            ([a, b], &[p, q]) => (*a, *b) = (p, q),
            ([a, b, c], &[p, q, r]) => (*a, *b, *c) = (p, q, r),
            ([a, b, c, d], &[p, q, r, s]) => (*a, *b, *c, *d) = (p, q, r, s),
            ([a, b, c, d, e], &[p, q, r, s, t]) => (*a, *b, *c, *d, *e) = (p, q, r, s, t),
            (_, words) => words.clone_into(&mut past.words),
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
pub(crate) fn record(context: &mut Context, live: &Live) {
    let stamp = Stamp::new(context, live);
    match &live.plan.recorder {
        None => {}
        Some(Recorder::Action(action)) => action.record(context, &stamp),
        Some(Recorder::Make(kind)) => lifetimes::make(context, &stamp, *kind),
        Some(Recorder::Delete(kind)) => lifetimes::delete(context, &stamp, *kind),
        Some(Recorder::Custom(record)) => record(context, &stamp),
    }
    let (last, family) = (&mut context.history.last, live.call.family() as usize);
    if last.len() <= family {
        last.resize(family + 1, None);
    }
    stamp.write(&mut last[family]);
}
