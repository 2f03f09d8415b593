//! Records history, after each call that ran and raised no error.

mod actions;
mod ati_shader;
mod bindings;
mod buffers;
mod clears;
mod draw_writes;
mod extensions;
mod lifetimes;
mod names;
mod recent;
mod redone;
mod repeats;
mod setters;
mod vertex_arrays;

pub use actions::{acted_on, allocates, read_mapping};
pub use bindings::{Bindings, BlockBinding, bound, bound_to, sampler_on, texture_on};
pub use clears::Clears;
pub use draw_writes::record_draw_writes;
pub use recent::Recent;
pub use repeats::Repeat;
pub use setters::{Setter, numbers_of};
pub use vertex_arrays::{Format, Source, VertexArrays};

use super::Tracker;
use crate::base::call::InterceptedCall;
use actions::Action;
use glwhy_checks::history::History;
use glwhy_checks::{Call, Past};
use glwhy_gl::{Function, ObjectKind};
use glwhy_report::SiteId;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

/// How the calls of one function are recorded.
pub enum Recorder {
    /// It acts on one object, which it names or which is bound.
    Action(Action),
    Uniform(Action),
    Make(ObjectKind),
    Delete(ObjectKind),
    Custom(fn(&mut Tracker, &Stamp)),
}

impl Recorder {
    pub fn of(function: &'static Function) -> Option<Self> {
        if let Some(record) = ati_shader::recorder(function) {
            return Some(Self::Custom(record));
        }
        if function.func == glwhy_gl::Func::LabelObjectEXT {
            return Some(Self::Custom(names::label));
        }
        let custom = || {
            let of_family = bindings::recorder(function.family).or_else(|| names::recorder(function.family));
            of_family.or_else(|| extensions::recorder(function)).map(Self::Custom)
        };
        lifetimes::recorder(function).or_else(custom).or_else(|| actions::recorder(function))
    }
}

/// A call, with when and where it was made.
#[derive(Clone, Copy)]
pub struct Stamp<'a> {
    pub call: Call<'a>,
    site: SiteId,
    frame: u64,
    context: u32,
    order: u64,
}

impl<'a> Stamp<'a> {
    #[inline(always)]
    fn new(tracker: &Tracker, call: Call<'a>, site: SiteId) -> Self {
        let History { frame, context, order, .. } = tracker.history;
        Self { call, site, frame, context, order }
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
            (words, _) => words.clone_into(&mut past.words),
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

impl Tracker {
    pub fn past_of(&self, intercepted: &InterceptedCall) -> Past {
        Stamp::new(self, intercepted.call, intercepted.visit.site).past()
    }

    /// Records a call that has just succeeded. For a `glUniform*` it gives the program and the location that were set.
    #[inline(always)]
    pub fn record(&mut self, recorder: Option<&Recorder>, call: Call, site: SiteId) -> Option<(u32, i32)> {
        let (stamp, mut uniform) = (Stamp::new(self, call, site), None);
        match recorder {
            None => {}
            Some(Recorder::Uniform(action)) => uniform = action.record_uniform(self, stamp),
            Some(Recorder::Custom(record)) => record(self, &stamp),
            Some(Recorder::Action(action)) => action.record(self, &stamp),
            Some(Recorder::Make(kind)) => lifetimes::make(self, &stamp, *kind),
            Some(Recorder::Delete(kind)) => lifetimes::delete(self, &stamp, *kind),
        }
        match self.history.last.get_mut(call.family() as usize) {
            Some(Some(past)) => stamp.overwrite(past),
            _ => record_first(&mut self.history.last, stamp),
        }
        uniform
    }

    pub fn next_frame(&mut self) {
        // A clear at the end of one frame is for the next.
        let ended = self.history.frame;
        self.history.masked_clears.retain(|clear| clear.past.frame == ended);
        self.history.frame += 1;
    }
}

#[cold]
#[inline(never)]
fn record_first(last: &mut Vec<Option<Past>>, stamp: Stamp) {
    let family = stamp.call.family() as usize;
    last.resize(last.len().max(family + 1), None);
    last[family] = Some(stamp.past());
}
