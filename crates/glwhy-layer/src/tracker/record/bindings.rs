//! Binds and other context state, with a cache of what is bound.

use super::{Stamp, buffers};
use crate::base::memory::accepted;
use crate::tracker::Tracker;
use glwhy_checks::history::{Object, Part, Setting};
use glwhy_checks::state::{buffer_binding_name, texture_binding_name, texture_target_of};
use glwhy_gl::consts::*;
use glwhy_gl::{Family, Func, ObjectKind};

/// The capabilities that a rule about draws may depend on.
#[rustfmt::skip]
const SWITCHES: [u32; 12] = [
    GL_DEPTH_TEST, GL_BLEND, GL_CULL_FACE, GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_TEXTURE_2D, GL_LIGHTING, GL_NORMALIZE,
    GL_PRIMITIVE_RESTART, GL_PRIMITIVE_RESTART_FIXED_INDEX, GL_RASTERIZER_DISCARD, GL_FRAMEBUFFER_SRGB,
];
/// More than any driver has.
const MAX_BLOCK_BINDINGS: u32 = 1024;

/// What every draw needs to know, kept apart from the other settings for speed.
#[derive(Clone, Copy, Default)]
pub struct Bound {
    pub program: u32,
    pub vertex_array: u32,
    pub draw_framebuffer: u32,
    pub unit: u32,
}

/// The range of a buffer that a uniform or storage block reads.
#[derive(Clone, Copy, Default)]
pub struct BlockBinding {
    pub buffer: u32,
    pub offset: u64,
    /// 0 for all of it.
    pub size: u64,
}

pub struct Bindings {
    bound: Bound,
    is_bound_known: bool,
    /// A cached name holds only while its epoch is this.
    epoch: u32,
    /// A bit for each of [`SWITCHES`] that the program has enabled.
    pub switches: u32,
    /// Of uniform blocks, then of storage blocks, by binding point.
    blocks: [Vec<BlockBinding>; 2],
    /// Counts the changes to those.
    pub block_changes: u64,
    has_bound_samplers: bool,
}

impl Default for Bindings {
    fn default() -> Self {
        Self {
            bound: Bound::default(),
            is_bound_known: false,
            epoch: 1,
            switches: 0,
            blocks: Default::default(),
            block_changes: 0,
            has_bound_samplers: false,
        }
    }
}

impl Bindings {
    /// After a call that may have changed bindings without saying which.
    pub fn forget(&mut self) {
        self.is_bound_known = false;
        self.epoch = self.epoch.wrapping_add(1).max(1);
    }

    /// `None` where the driver would have to be asked.
    #[inline(always)]
    pub(super) fn known(&self) -> Option<&Bound> {
        self.is_bound_known.then_some(&self.bound)
    }

    #[inline(always)]
    pub(super) fn epoch(&self) -> u32 {
        self.epoch
    }

    #[inline(always)]
    pub(super) fn set_vertex_array(&mut self, name: u32) {
        self.bound.vertex_array = name;
    }

    pub fn is_enabled(&self, capability: u32) -> bool {
        SWITCHES.iter().position(|&it| it == capability).is_some_and(|at| self.switches >> at & 1 != 0)
    }

    pub fn block(&self, target: u32, point: u32) -> BlockBinding {
        self.blocks[usize::from(target != GL_UNIFORM_BUFFER)].get(point as usize).copied().unwrap_or_default()
    }

    fn set_block(&mut self, target: u32, point: u32, binding: BlockBinding) {
        if matches!(target, GL_UNIFORM_BUFFER | GL_SHADER_STORAGE_BUFFER) && point < MAX_BLOCK_BINDINGS {
            let points = &mut self.blocks[usize::from(target != GL_UNIFORM_BUFFER)];
            points.resize(points.len().max(point as usize + 1), BlockBinding::default());
            points[point as usize] = binding;
            self.block_changes += 1;
        }
    }

    /// For a buffer that is deleted.
    pub(super) fn unbind_blocks(&mut self, buffer: u32) {
        self.blocks.iter_mut().flatten().filter(|it| it.buffer == buffer).for_each(|it| *it = BlockBinding::default());
    }
}

#[inline(always)]
pub fn bound(tracker: &mut Tracker) -> Bound {
    if !tracker.bindings.is_bound_known {
        refresh(tracker);
    }
    tracker.bindings.bound
}

#[cold]
fn refresh(tracker: &mut Tracker) {
    tracker.quietly(|Tracker { gl, bindings, .. }| {
        // SAFETY: the context is current, and a binding has one value.
        let ask = |func, name| if gl.has(func) { unsafe { gl.integer(name) as u32 } } else { 0 };
        bindings.bound = Bound {
            program: ask(Func::UseProgram, GL_CURRENT_PROGRAM),
            vertex_array: ask(Func::BindVertexArray, GL_VERTEX_ARRAY_BINDING),
            draw_framebuffer: ask(Func::BindFramebuffer, GL_DRAW_FRAMEBUFFER_BINDING),
            unit: ask(Func::ActiveTexture, GL_ACTIVE_TEXTURE).saturating_sub(GL_TEXTURE0),
        };
        bindings.is_bound_known = true;
    });
}

/// The name bound to the `target` of a call on an object of this kind.
#[inline]
pub fn bound_to(tracker: &mut Tracker, kind: ObjectKind, target: u32) -> Option<u32> {
    let (setting, query) = match kind {
        ObjectKind::Program => return Some(bound(tracker).program),
        ObjectKind::VertexArray => return Some(bound(tracker).vertex_array),
        ObjectKind::Framebuffer if target != GL_READ_FRAMEBUFFER => return Some(bound(tracker).draw_framebuffer),
        ObjectKind::Framebuffer => (Setting::ReadFramebuffer, GL_READ_FRAMEBUFFER_BINDING),
        ObjectKind::Renderbuffer => (Setting::Renderbuffer, GL_RENDERBUFFER_BINDING),
        ObjectKind::Buffer => (Setting::Buffer(target), buffer_binding_name(target)?),
        ObjectKind::Texture => {
            (Setting::Texture(bound(tracker).unit, texture_target_of(target)), texture_binding_name(target)?)
        }
        _ => return None,
    };
    // The element buffer changes with the vertex array, and glBindTexture is often linked past a wrapped loader.
    let is_cached = target != GL_ELEMENT_ARRAY_BUFFER && (tracker.sees_every_call || kind != ObjectKind::Texture);
    let epoch = tracker.bindings.epoch;
    if let Some(known) = tracker.history.settings.get(setting).filter(|known| is_cached && known.epoch == epoch) {
        return Some(known.name);
    }
    // SAFETY: the context is current, and a binding has one value.
    let name = tracker.quietly(|tracker| unsafe { tracker.gl.integer(query) })? as u32;
    remember(tracker, setting, name, None);
    Some(name)
}

/// The texture that is bound to a target of any unit.
#[inline(always)]
pub fn texture_on(tracker: &mut Tracker, unit: u32, target: u32) -> u32 {
    #[cold]
    #[inline(never)]
    fn ask(tracker: &mut Tracker, unit: u32, target: u32) -> u32 {
        let name = tracker.view(|view| view.texture_on(unit, target).map_or(0, |texture| texture.name));
        remember(tracker, Setting::Texture(unit, target), name, None);
        name
    }
    match tracker.history.settings.get(Setting::Texture(unit, target)) {
        Some(known) if known.epoch == tracker.bindings.epoch => known.name,
        _ => ask(tracker, unit, target),
    }
}

/// The sampler object that was last bound to a unit.
#[inline(always)]
pub fn sampler_on(tracker: &Tracker, unit: u32) -> u32 {
    let known = tracker.bindings.has_bound_samplers.then(|| tracker.history.settings.get(Setting::Sampler(unit)));
    known.flatten().map_or(0, |known| known.name)
}

#[inline(always)]
fn remember(tracker: &mut Tracker, setting: Setting, name: u32, stamp: Option<&Stamp>) {
    let assignment = tracker.history.settings.entry(setting);
    (assignment.name, assignment.epoch) = (name, tracker.bindings.epoch);
    if let Some(stamp) = stamp {
        stamp.write(&mut assignment.past);
    }
}

#[inline(always)]
fn set(tracker: &mut Tracker, stamp: &Stamp, setting: Setting) {
    remember(tracker, setting, 0, Some(stamp));
}

/// Records a bind, which also turns a mere name into an object.
#[inline(always)]
fn bind(tracker: &mut Tracker, stamp: &Stamp, setting: Setting, (kind, name): (ObjectKind, u32), target: u32) {
    remember(tracker, setting, name, Some(stamp));
    touch(tracker, stamp, (kind, name), target, false);
}

/// `may_write`: whether the GPU can now write to the object.
#[inline(always)]
fn touch(tracker: &mut Tracker, stamp: &Stamp, (kind, name): (ObjectKind, u32), target: u32, may_write: bool) {
    if name != 0 && (may_write || tracker.changes.has_news() || !tracker.recent.is_use_known(kind, name, stamp.frame)) {
        mark_used(tracker, stamp, (kind, name), target, may_write);
    }
}

#[inline(never)]
fn mark_used(tracker: &mut Tracker, stamp: &Stamp, (kind, name): (ObjectKind, u32), target: u32, may_write: bool) {
    if tracker.changes.has_news() {
        tracker.read_inbox();
    }
    let mut objects = tracker.group.objects.lock();
    let object = objects.entry(stamp.context, kind, name);
    // Old contexts let a deleted name be bound, which makes a new, empty object. A deleted program lives on in use.
    let is_new = (object.born.is_none() || object.deleted.is_some()) && kind != ObjectKind::Program;
    let mut has_changed = is_new && object.deleted.is_some();
    if is_new {
        be_born(object, stamp, target);
    }
    object.last_used = stamp.frame;
    if may_write && object.filled.is_none() {
        (object.filled, has_changed) = (Some(stamp.past()), true);
    }
    if may_write && kind == ObjectKind::Buffer {
        let buffer = object.buffer.get_or_insert_default();
        // Shaders reach a storage buffer only through a binding point.
        let is_reached = target != GL_SHADER_STORAGE_BUFFER || stamp.call.family() != Family::BindBuffer;
        has_changed |= if is_reached { buffer.open_to_gpu_writes(stamp.order) } else { buffer.open_to_unseen_writes() };
    }
    let is_lasting = object.made.as_ref().is_none_or(|made| stamp.frame > made.frame + Object::SHORT_LIFE);
    drop(objects);
    tracker.recent.note_use(
        kind,
        name,
        if is_lasting && kind != ObjectKind::Framebuffer { u64::MAX } else { stamp.frame },
    );
    if has_changed {
        tracker.note_change(kind, name);
    }
}

#[cold]
fn be_born(object: &mut Object, stamp: &Stamp, target: u32) {
    if let Some(deleted) = object.deleted.take() {
        *object = Object { made: object.made.take(), ..Object::default() };
        object.parts.insert(Part::Call(deleted.call().family()), deleted);
    }
    (object.born, object.target) = (Some(stamp.past()), target);
}

fn is_written_by_gpu(target: u32) -> bool {
    matches!(
        target,
        GL_PIXEL_PACK_BUFFER
            | GL_QUERY_BUFFER
            | GL_SHADER_STORAGE_BUFFER
            | GL_TRANSFORM_FEEDBACK_BUFFER
            | GL_ATOMIC_COUNTER_BUFFER
    )
}

fn bind_buffer(tracker: &mut Tracker, stamp: &Stamp, setting: Setting, target: u32, name: u32) {
    remember(tracker, setting, name, Some(stamp));
    touch(tracker, stamp, (ObjectKind::Buffer, name), target, is_written_by_gpu(target));
    if target == GL_ELEMENT_ARRAY_BUFFER {
        let array = bound(tracker).vertex_array;
        tracker.vertex_arrays.all.or_default(array).element_buffer = name;
        let mut objects = tracker.group.objects.lock();
        stamp.put(&mut objects.entry(stamp.context, ObjectKind::VertexArray, array).parts, Part::ElementBuffer);
        if name != 0 {
            let buffer = objects.entry(stamp.context, ObjectKind::Buffer, name).buffer.get_or_insert_default();
            buffer.used_as(|uses| buffers::note_target(uses, target));
        }
        drop(objects);
        tracker.note_change(ObjectKind::VertexArray, array);
    }
}

/// `glBindBuffersBase` or `glBindBuffersRange`.
fn bind_buffers(tracker: &mut Tracker, stamp: &Stamp) {
    let (target, words) = (stamp.uint(0), stamp.call.words);
    // SAFETY: the driver has just read a value for each name there, unless it was given no names.
    let values = |at: usize| unsafe {
        accepted::<usize>(words.get(at).copied().filter(|_| words[3] != 0).unwrap_or(0), stamp.call.int_at(2))
    };
    for (at, (point, buffer)) in each(stamp, 1).enumerate() {
        let [offset, size] = [4, 5].map(|array| values(array).get(at).map_or(0, |&value| value as u64));
        tracker.bindings.set_block(target, point, BlockBinding { buffer, offset, size });
        bind_buffer(tracker, stamp, Setting::IndexedBuffer(target, point), target, buffer);
    }
}

fn switch(tracker: &mut Tracker, stamp: &Stamp, is_on: bool) {
    let bit = SWITCHES.iter().position(|&it| it == stamp.uint(0)).map_or(0, |at| 1 << at);
    let switches = &mut tracker.bindings.switches;
    *switches = if is_on { *switches | bit } else { *switches & !bit };
    set(tracker, stamp, Setting::Capability(stamp.uint(0)));
}

fn change_fixed_arrays(tracker: &mut Tracker, stamp: &Stamp) {
    let array = bound(tracker).vertex_array;
    tracker.vertex_arrays.all.or_default(array).record(&stamp.call, 0);
    tracker.note_change(ObjectKind::VertexArray, array);
}

/// Binds by unit alone: the texture's own target is meant, and 0 empties every target.
fn bind_to_unit(tracker: &mut Tracker, stamp: &Stamp, unit: u32, name: u32) {
    let known = tracker.group.objects.lock().get(stamp.context, ObjectKind::Texture, name).map(|object| object.target);
    match known.filter(|&target| name != 0 && target != 0) {
        Some(target) => bind(tracker, stamp, Setting::Texture(unit, target), (ObjectKind::Texture, name), target),
        None => {
            bind(tracker, stamp, Setting::Texture(unit, GL_TEXTURE_2D), (ObjectKind::Texture, 0), 0);
            tracker.bindings.forget();
        }
    }
}

/// The unit or index, and the name, of each bind of a call that takes `first, count, names` from `position` on.
fn each<'a>(stamp: &Stamp<'a>, position: usize) -> impl Iterator<Item = (u32, u32)> + use<'a> {
    let (first, count) = (stamp.uint(position), stamp.call.int_at(position + 1));
    // SAFETY: the driver has just read this many names there. Null unbinds them all.
    let names: &[u32] = unsafe { accepted(stamp.call.words[position + 2], count) };
    (0..count.max(0) as u32).map(move |at| (first + at, names.get(at as usize).copied().unwrap_or(0)))
}

pub(super) fn recorder(family: Family) -> Option<fn(&mut Tracker, &Stamp)> {
    use {Family as F, ObjectKind as O};
    Some(match family {
        F::Enable | F::Enablei => |tracker, stamp| switch(tracker, stamp, true),
        F::Disable | F::Disablei => |tracker, stamp| switch(tracker, stamp, false),
        F::EnableClientState | F::DisableClientState => |tracker, stamp| {
            set(tracker, stamp, Setting::Capability(stamp.uint(0)));
            change_fixed_arrays(tracker, stamp);
        },
        F::InterleavedArrays => change_fixed_arrays,
        F::PixelStore => |tracker, stamp| set(tracker, stamp, Setting::PixelStore(stamp.uint(0))),
        F::VertexAttrib => |tracker, stamp| set(tracker, stamp, Setting::ConstantAttribute(stamp.uint(0))),
        F::MemoryBarrier | F::MemoryBarrierByRegion => |tracker, stamp| {
            let bits = (0..16).map(|shift| 1 << shift).filter(|bit| stamp.uint(0) & bit != 0);
            bits.for_each(|bit| set(tracker, stamp, Setting::Barrier(bit)));
        },
        F::PopAttrib => |tracker, _| tracker.bindings.forget(),
        F::PushClientAttrib => |tracker, stamp| {
            let name = (stamp.uint(0) & GL_CLIENT_VERTEX_ARRAY_BIT != 0).then(|| bound(tracker).vertex_array);
            let arrays = &mut tracker.vertex_arrays;
            arrays.pushed.push(name.map(|name| (name, arrays.all.or_default(name).clone())));
        },
        F::PopClientAttrib => |tracker, _| {
            tracker.bindings.forget();
            if let Some((name, saved)) = tracker.vertex_arrays.pushed.pop().flatten() {
                tracker.vertex_arrays.all.insert(name, saved);
                tracker.note_change(O::VertexArray, name);
            }
        },
        F::ActiveTexture => |tracker, stamp| {
            tracker.bindings.bound.unit = stamp.uint(0).wrapping_sub(GL_TEXTURE0);
            set(tracker, stamp, Setting::ActiveUnit);
        },
        F::UseProgram => |tracker, stamp| {
            tracker.bindings.bound.program = stamp.uint(0);
            bind(tracker, stamp, Setting::Program, (O::Program, stamp.uint(0)), 0);
        },
        F::BindVertexArray => |tracker, stamp| {
            tracker.bindings.bound.vertex_array = stamp.uint(0);
            bind(tracker, stamp, Setting::VertexArray, (O::VertexArray, stamp.uint(0)), 0);
        },
        F::BindFramebuffer => |tracker, stamp| {
            let (target, framebuffer) = (stamp.uint(0), (O::Framebuffer, stamp.uint(1)));
            if target != GL_READ_FRAMEBUFFER {
                tracker.bindings.bound.draw_framebuffer = framebuffer.1;
                bind(tracker, stamp, Setting::DrawFramebuffer, framebuffer, target);
            }
            if target != GL_DRAW_FRAMEBUFFER {
                bind(tracker, stamp, Setting::ReadFramebuffer, framebuffer, target);
            }
        },
        F::BindTexture => |tracker, stamp| {
            let setting = Setting::Texture(bound(tracker).unit, stamp.uint(0));
            bind(tracker, stamp, setting, (O::Texture, stamp.uint(1)), stamp.uint(0));
        },
        F::BindTextureUnit => |tracker, stamp| bind_to_unit(tracker, stamp, stamp.uint(0), stamp.uint(1)),
        F::BindTextures => {
            |tracker, stamp| each(stamp, 0).for_each(|(unit, name)| bind_to_unit(tracker, stamp, unit, name))
        }
        F::BindSampler => |tracker, stamp| {
            tracker.bindings.has_bound_samplers = true;
            bind(tracker, stamp, Setting::Sampler(stamp.uint(0)), (O::Sampler, stamp.uint(1)), 0);
        },
        F::BindSamplers => |tracker, stamp| {
            tracker.bindings.has_bound_samplers = true;
            each(stamp, 0).for_each(|(unit, name)| bind(tracker, stamp, Setting::Sampler(unit), (O::Sampler, name), 0));
        },
        F::BindImageTexture => |tracker, stamp| {
            remember(tracker, Setting::Image(stamp.uint(0)), stamp.uint(1), Some(stamp));
            touch(tracker, stamp, (O::Texture, stamp.uint(1)), 0, stamp.uint(5) != GL_READ_ONLY);
            // Level 0 is often bound for good, which says nothing about when it is written.
            if stamp.uint(2) > 0 && stamp.uint(5) != GL_READ_ONLY {
                let objects = &mut tracker.group.objects.lock();
                let texture = objects.entry(stamp.context, O::Texture, stamp.uint(1));
                stamp.put(&mut texture.parts, Part::Filled(stamp.uint(2)));
            }
        },
        F::BindImageTextures => |tracker, stamp| {
            for (unit, name) in each(stamp, 0) {
                remember(tracker, Setting::Image(unit), name, Some(stamp));
                touch(tracker, stamp, (O::Texture, name), 0, true);
            }
        },
        F::BindBuffer => {
            |tracker, stamp| bind_buffer(tracker, stamp, Setting::Buffer(stamp.uint(0)), stamp.uint(0), stamp.uint(1))
        }
        F::BindBufferBase | F::BindBufferRange => |tracker, stamp| {
            let (target, name) = (stamp.uint(0), stamp.uint(2));
            let [offset, size] = [3, 4].map(|at| stamp.call.words.get(at).copied().unwrap_or(0));
            tracker.bindings.set_block(target, stamp.uint(1), BlockBinding { buffer: name, offset, size });
            remember(tracker, Setting::Buffer(target), name, Some(stamp));
            bind_buffer(tracker, stamp, Setting::IndexedBuffer(target, stamp.uint(1)), target, name);
        },
        F::BindBuffersBase | F::BindBuffersRange => bind_buffers,
        F::BindRenderbuffer => |tracker, stamp| {
            bind(tracker, stamp, Setting::Renderbuffer, (O::Renderbuffer, stamp.uint(1)), stamp.uint(0))
        },
        F::BindProgramPipeline => {
            |tracker, stamp| bind(tracker, stamp, Setting::ProgramPipeline, (O::ProgramPipeline, stamp.uint(0)), 0)
        }
        F::BindTransformFeedback => |tracker, stamp| {
            tracker.bindings.forget();
            touch(tracker, stamp, (O::TransformFeedback, stamp.uint(1)), stamp.uint(0), false);
        },
        F::BeginQuery => |tracker, stamp| {
            let name = stamp.uint(stamp.call.words.len() - 1);
            bind(tracker, stamp, Setting::Query(stamp.uint(0)), (O::Query, name), stamp.uint(0));
        },
        F::QueryCounter => |tracker, stamp| touch(tracker, stamp, (O::Query, stamp.uint(0)), stamp.uint(1), false),
        F::NewList => |tracker, stamp| touch(tracker, stamp, (O::DisplayList, stamp.uint(0)), 0, true),
        F::CallList => |tracker, stamp| touch(tracker, stamp, (O::DisplayList, stamp.uint(0)), 0, false),
        _ => return None,
    })
}
