//! The kind of each vertex array, and how many vertices it holds.

use super::users::Users;
use super::vertex_ranges::{self, DrawForm, Fault};
use super::{mix, part_of};
use crate::base::name_map::NameMap;
use crate::tracker::Tracker;
use crate::tracker::record::{Format, Source};
use glwhy_checks::history::Object;
use glwhy_gl::ObjectKind;

/// A pointer below this can only be an offset.
const FIRST_ADDRESS: u64 = 0x1_0000;

#[derive(Clone, Copy, Default)]
struct Facts {
    kind: u64,
    /// A draw within this many vertices and instances reads only what is there and was written.
    vertices: u32,
    instances: u32,
    last: LastDraw,
    is_current: bool,
    /// Whether a look has read its data.
    is_read: bool,
}

/// A draw's arguments, and the part that they give until a call changes the vertex array or its buffers.
#[derive(Clone, Copy, Default)]
struct LastDraw {
    /// The address of its [`DrawForm`].
    form: usize,
    words: [u64; 6],
    part: u64,
}

impl LastDraw {
    #[inline(always)]
    fn is(&self, form: &DrawForm, words: &[u64]) -> bool {
        self.form == std::ptr::from_ref(form).addr() && self.words.iter().zip(words).all(|(old, new)| old == new)
    }
}

impl Facts {
    #[inline(never)]
    fn judge(&mut self, tracker: &mut Tracker, name: u32, form: &DrawForm, words: &[u64]) -> u64 {
        let batch = form.only_batch(words);
        let fault = match batch {
            Some(batch) if batch.is_within(self.vertices, self.instances) => Fault { value: 0, is_lasting: true },
            _ => vertex_ranges::fault(tracker, name, form, words),
        };
        let part = self.kind ^ form.shape(words, batch) ^ fault.value;
        if let Some(kept) = self.last.words.get_mut(..words.len()).filter(|_| batch.is_some() && fault.is_lasting) {
            kept.copy_from_slice(words);
            (self.last.form, self.last.part) = (std::ptr::from_ref(form).addr(), part);
        }
        part
    }
}

#[derive(Default)]
pub struct VertexArrays {
    facts: NameMap<Facts>,
    /// How many have been drawn, and not read by any look.
    pub unread: usize,
}

impl VertexArrays {
    /// The part of a signature for the arrays and the range, and whether the data is unread.
    #[inline(always)]
    pub fn part(
        &mut self,
        tracker: &mut Tracker,
        users: &mut Users,
        name: u32,
        form: &DrawForm,
        words: &[u64],
    ) -> (u64, bool) {
        if !form.has_arrays() {
            return (form.shape_without_arrays(words), false);
        }
        let facts = match self.facts.get_mut(name) {
            Some(facts) if facts.is_current => facts,
            _ => self.read(tracker, users, name),
        };
        let (is_same, has_unread_data) = (facts.last.is(form, words), !facts.is_read);
        (if is_same { facts.last.part } else { facts.judge(tracker, name, form, words) }, has_unread_data)
    }

    #[inline(never)]
    fn read(&mut self, tracker: &Tracker, users: &mut Users, name: u32) -> &mut Facts {
        let mut facts = Facts { vertices: u32::MAX, instances: u32::MAX, is_current: true, ..Facts::default() };
        if let Some(array) = tracker.vertex_arrays.all.get(name) {
            let objects = tracker.group.objects.lock();
            let mut object_of = |buffer: u32| {
                let is_known = |other| self.facts.get(other).is_some();
                (buffer != 0)
                    .then(|| users.add((ObjectKind::Buffer, buffer), (ObjectKind::VertexArray, name), is_known))?;
                objects.get(tracker.history.context, ObjectKind::Buffer, buffer).map(|object| &**object)
            };
            let mut first = None;
            for (index, format, source) in array.enabled() {
                let object = object_of(source.buffer);
                let layout = layout(format, source, *first.get_or_insert((format, source)));
                facts.kind = mix(facts.kind, part_of((index, layout, state_of(object))));
                if let Some(buffer) = object.and_then(|object| object.buffer.as_ref()) {
                    let held =
                        if buffer.is_all_written() { vertex_ranges::held(format, source, buffer.size) } else { 0 };
                    let most = if source.divisor == 0 { &mut facts.vertices } else { &mut facts.instances };
                    *most = held.min((*most).into()) as u32;
                }
            }
            facts.kind =
                mix(facts.kind, part_of((array.element_buffer == 0, state_of(object_of(array.element_buffer)))));
        }
        facts.is_read = self.facts.get(name).map_or_else(
            || {
                self.unread += 1;
                false
            },
            |earlier| earlier.is_read,
        );
        self.facts.insert(name, facts)
    }

    pub fn note_read(&mut self, name: u32) {
        if let Some(facts) = self.facts.get_mut(name).filter(|facts| !facts.is_read) {
            facts.is_read = true;
            self.unread -= 1;
        }
    }

    /// One that was deleted unread stays counted.
    pub fn forget(&mut self, tracker: &Tracker, name: u32) {
        if tracker.vertex_arrays.all.get(name).is_none() {
            self.facts.remove(name);
        } else if let Some(facts) = self.facts.get_mut(name) {
            facts.is_current = false;
        }
    }

    pub fn forget_all(&mut self, tracker: &Tracker) {
        self.facts.names().into_iter().for_each(|name| self.forget(tracker, name));
    }
}

/// An attribute's layout, less what differs between meshes that are laid out alike.
fn layout(format: Format, source: Source, (first_format, first): (Format, Source)) -> impl std::hash::Hash {
    let start = |format: Format, source: Source| source.offset.wrapping_add(format.relative_offset.into());
    let distance = start(format, source).wrapping_sub(start(first_format, first)) as i64;
    let interleaved_at =
        (source.buffer == first.buffer).then(|| Some(distance).filter(|it| it.unsigned_abs() < source.stride.into()));
    let place = (source.buffer == 0, source.buffer == 0 && source.offset < FIRST_ADDRESS, source.offset % 4);
    (format, source.stride, source.divisor, interleaved_at, place)
}

fn state_of(object: Option<&Object>) -> impl std::hash::Hash {
    let buffer = object.and_then(|object| object.buffer.as_ref());
    let is_usable = buffer.is_some_and(|buffer| buffer.size > 0 && !buffer.is_locked);
    let origin = object.filter(|_| !is_usable).map(|object| object.made.as_ref().map(|made| made.site));
    (origin, buffer.map(|buffer| (buffer.is_locked, buffer.first_bytes)))
}
