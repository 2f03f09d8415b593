//! Binds and other context state, and the one shadow that the layer keeps: a cache of what is bound.

use super::Stamp;
use crate::context::Context;
use crate::guard::lock;
use crate::memory::accepted;
use glwhy_checks::history::{Object, Part, Setting};
use glwhy_checks::state::{buffer_binding_name, texture_binding_name, texture_target_of};
use glwhy_gl::consts::*;
use glwhy_gl::{Family, Func, ObjectKind};

/// What every draw is keyed by, kept apart from the other settings for speed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bound {
    pub program: u32,
    pub vertex_array: u32,
    pub draw_framebuffer: u32,
    pub unit: u32,
    /// A hash of all texture bindings.
    pub textures: u64,
}

pub(crate) struct Bindings {
    bound: Bound,
    is_bound_known: bool,
    /// A cached name holds only while its epoch is this.
    epoch: u32,
}

impl Default for Bindings {
    fn default() -> Self {
        Self { bound: Bound::default(), is_bound_known: false, epoch: 1 }
    }
}

impl Bindings {
    #[inline(always)]
    #[cfg_attr(not(all(target_arch = "x86_64", target_os = "linux")), allow(dead_code))]
    pub fn known(&self) -> Option<Bound> {
        self.is_bound_known.then_some(self.bound)
    }

    /// After a call that may have changed bindings without saying which.
    pub fn forget(&mut self) {
        self.is_bound_known = false;
        self.epoch = self.epoch.wrapping_add(1).max(1);
    }
}

#[inline(always)]
pub(crate) fn bound(context: &mut Context) -> Bound {
    if !context.bindings.is_bound_known {
        refresh(context);
    }
    context.bindings.bound
}

#[cold]
fn refresh(context: &mut Context) {
    context.quietly(|Context { gl, bindings, .. }| {
        // SAFETY: the context is current, and a binding has one value.
        let ask = |func, name| if gl.has(func) { unsafe { gl.integer(name) as u32 } } else { 0 };
        bindings.bound = Bound {
            program: ask(Func::UseProgram, GL_CURRENT_PROGRAM),
            vertex_array: ask(Func::BindVertexArray, GL_VERTEX_ARRAY_BINDING),
            draw_framebuffer: ask(Func::BindFramebuffer, GL_DRAW_FRAMEBUFFER_BINDING),
            unit: ask(Func::ActiveTexture, GL_ACTIVE_TEXTURE).saturating_sub(GL_TEXTURE0),
            textures: bindings.bound.textures,
        };
        bindings.is_bound_known = true;
    });
}

/// The name bound to the `target` of a call on an object of this kind.
#[inline]
pub(super) fn bound_to(context: &mut Context, kind: ObjectKind, target: u32) -> Option<u32> {
    let (setting, query) = match kind {
        ObjectKind::Program => return Some(bound(context).program),
        ObjectKind::VertexArray => return Some(bound(context).vertex_array),
        ObjectKind::Framebuffer if target != GL_READ_FRAMEBUFFER => return Some(bound(context).draw_framebuffer),
        ObjectKind::Framebuffer => (Setting::ReadFramebuffer, GL_READ_FRAMEBUFFER_BINDING),
        ObjectKind::Renderbuffer => (Setting::Renderbuffer, GL_RENDERBUFFER_BINDING),
        ObjectKind::Buffer => (Setting::Buffer(target), buffer_binding_name(target)?),
        ObjectKind::Texture => {
            (Setting::Texture(bound(context).unit, texture_target_of(target)), texture_binding_name(target)?)
        }
        _ => return None,
    };
    // The element buffer changes with the vertex array, and glBindTexture is often linked past a wrapped loader.
    let is_cached = target != GL_ELEMENT_ARRAY_BUFFER && (context.sees_every_call || kind != ObjectKind::Texture);
    let epoch = context.bindings.epoch;
    if let Some(known) = context.history.settings.get(setting).filter(|known| is_cached && known.epoch == epoch) {
        return Some(known.name);
    }
    // SAFETY: the context is current, and a binding has one value.
    let name = context.quietly(|context| unsafe { context.gl.integer(query) })? as u32;
    remember(context, setting, name, None);
    Some(name)
}

#[inline(always)]
fn remember(context: &mut Context, setting: Setting, name: u32, stamp: Option<&Stamp>) {
    let assignment = context.history.settings.entry(setting);
    if let Setting::Texture(unit, target) = setting {
        let weight =
            (u64::from(unit) << 32 | u64::from(target)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29) | 1;
        let change = u64::from(name).wrapping_sub(assignment.name.into()).wrapping_mul(weight);
        context.bindings.bound.textures = context.bindings.bound.textures.wrapping_add(change);
    }
    (assignment.name, assignment.epoch) = (name, context.bindings.epoch);
    if let Some(stamp) = stamp {
        stamp.write(&mut assignment.past);
    }
}

#[inline(always)]
fn set(context: &mut Context, stamp: &Stamp, setting: Setting) {
    remember(context, setting, 0, Some(stamp));
}

/// Records a bind, which also turns a mere name into an object.
#[inline(always)]
fn bind(context: &mut Context, stamp: &Stamp, setting: Setting, (kind, name): (ObjectKind, u32), target: u32) {
    remember(context, setting, name, Some(stamp));
    touch(context, stamp, (kind, name), target, false);
}

/// `may_write`: whether the GPU can now write to the object.
#[inline(always)]
fn touch(context: &mut Context, stamp: &Stamp, (kind, name): (ObjectKind, u32), target: u32, may_write: bool) {
    if name != 0 && (context.recent.is_first_use(kind, name, stamp.frame, context.bindings.epoch) || may_write) {
        mark_used(context, stamp, (kind, name), target, may_write);
    }
}

#[inline(never)]
fn mark_used(context: &mut Context, stamp: &Stamp, (kind, name): (ObjectKind, u32), target: u32, may_write: bool) {
    let mut shared = lock(&context.shared);
    let object = shared.objects.entry(stamp.context, kind, name);
    // Old contexts let a deleted name be bound, which makes a new, empty object.
    if object.born.is_none() || object.deleted.is_some() {
        be_born(object, stamp, kind, target);
    }
    object.last_used = stamp.frame;
    if may_write && object.filled.is_none() {
        object.filled = Some(stamp.past());
    }
}

#[cold]
fn be_born(object: &mut Object, stamp: &Stamp, kind: ObjectKind, target: u32) {
    // A deleted program lives on while it is in use.
    if kind == ObjectKind::Program {
        return;
    }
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

fn bind_buffer(context: &mut Context, stamp: &Stamp, setting: Setting, target: u32, name: u32) {
    remember(context, setting, name, Some(stamp));
    touch(context, stamp, (ObjectKind::Buffer, name), target, is_written_by_gpu(target));
    if target == GL_ELEMENT_ARRAY_BUFFER {
        let array = bound(context).vertex_array;
        stamp.put(
            &mut lock(&context.shared).objects.entry(stamp.context, ObjectKind::VertexArray, array).parts,
            Part::ElementBuffer,
        );
    }
}

/// Binds by unit alone: the texture's own target is meant, and 0 empties every target.
fn bind_to_unit(context: &mut Context, stamp: &Stamp, unit: u32, name: u32) {
    let known = lock(&context.shared).objects.get(stamp.context, ObjectKind::Texture, name).map(|object| object.target);
    match known.filter(|&target| name != 0 && target != 0) {
        Some(target) => bind(context, stamp, Setting::Texture(unit, target), (ObjectKind::Texture, name), target),
        None => {
            bind(context, stamp, Setting::Texture(unit, GL_TEXTURE_2D), (ObjectKind::Texture, 0), 0);
            context.bindings.forget();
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

pub(super) fn recorder(family: Family) -> Option<fn(&mut Context, &Stamp)> {
    use {Family as F, ObjectKind as O};
    Some(match family {
        F::Enable | F::Disable | F::Enablei | F::Disablei | F::EnableClientState | F::DisableClientState => {
            |context, stamp| set(context, stamp, Setting::Capability(stamp.uint(0)))
        }
        F::PixelStore => |context, stamp| set(context, stamp, Setting::PixelStore(stamp.uint(0))),
        F::VertexAttrib => |context, stamp| set(context, stamp, Setting::ConstantAttribute(stamp.uint(0))),
        F::MemoryBarrier | F::MemoryBarrierByRegion => |context, stamp| {
            let bits = (0..16).map(|shift| 1 << shift).filter(|bit| stamp.uint(0) & bit != 0);
            bits.for_each(|bit| set(context, stamp, Setting::Barrier(bit)));
        },
        F::PopAttrib | F::PopClientAttrib => |context, _| context.bindings.forget(),
        F::ActiveTexture => |context, stamp| {
            context.bindings.bound.unit = stamp.uint(0).wrapping_sub(GL_TEXTURE0);
            set(context, stamp, Setting::ActiveUnit);
        },
        F::UseProgram => |context, stamp| {
            context.bindings.bound.program = stamp.uint(0);
            bind(context, stamp, Setting::Program, (O::Program, stamp.uint(0)), 0);
        },
        F::BindVertexArray => |context, stamp| {
            context.bindings.bound.vertex_array = stamp.uint(0);
            bind(context, stamp, Setting::VertexArray, (O::VertexArray, stamp.uint(0)), 0);
        },
        F::BindFramebuffer => |context, stamp| {
            let (target, framebuffer) = (stamp.uint(0), (O::Framebuffer, stamp.uint(1)));
            if target != GL_READ_FRAMEBUFFER {
                context.bindings.bound.draw_framebuffer = framebuffer.1;
                bind(context, stamp, Setting::DrawFramebuffer, framebuffer, target);
            }
            if target != GL_DRAW_FRAMEBUFFER {
                bind(context, stamp, Setting::ReadFramebuffer, framebuffer, target);
            }
        },
        F::BindTexture => |context, stamp| {
            let setting = Setting::Texture(bound(context).unit, stamp.uint(0));
            bind(context, stamp, setting, (O::Texture, stamp.uint(1)), stamp.uint(0));
        },
        F::BindTextureUnit => |context, stamp| bind_to_unit(context, stamp, stamp.uint(0), stamp.uint(1)),
        F::BindTextures => {
            |context, stamp| each(stamp, 0).for_each(|(unit, name)| bind_to_unit(context, stamp, unit, name))
        }
        F::BindSampler => {
            |context, stamp| bind(context, stamp, Setting::Sampler(stamp.uint(0)), (O::Sampler, stamp.uint(1)), 0)
        }
        F::BindSamplers => |context, stamp| {
            each(stamp, 0).for_each(|(unit, name)| bind(context, stamp, Setting::Sampler(unit), (O::Sampler, name), 0));
        },
        F::BindImageTexture => |context, stamp| {
            remember(context, Setting::Image(stamp.uint(0)), stamp.uint(1), Some(stamp));
            touch(context, stamp, (O::Texture, stamp.uint(1)), 0, stamp.uint(5) != GL_READ_ONLY);
            // Level 0 is often bound for good, which says nothing about when it is written.
            if stamp.uint(2) > 0 && stamp.uint(5) != GL_READ_ONLY {
                let objects = &mut lock(&context.shared).objects;
                let texture = objects.entry(stamp.context, O::Texture, stamp.uint(1));
                stamp.put(&mut texture.parts, Part::Filled(stamp.uint(2)));
            }
        },
        F::BindImageTextures => |context, stamp| {
            for (unit, name) in each(stamp, 0) {
                remember(context, Setting::Image(unit), name, Some(stamp));
                touch(context, stamp, (O::Texture, name), 0, true);
            }
        },
        F::BindBuffer => {
            |context, stamp| bind_buffer(context, stamp, Setting::Buffer(stamp.uint(0)), stamp.uint(0), stamp.uint(1))
        }
        F::BindBufferBase | F::BindBufferRange => |context, stamp| {
            let (target, name) = (stamp.uint(0), stamp.uint(2));
            remember(context, Setting::Buffer(target), name, Some(stamp));
            bind_buffer(context, stamp, Setting::IndexedBuffer(target, stamp.uint(1)), target, name);
        },
        F::BindBuffersBase | F::BindBuffersRange => |context, stamp| {
            let target = stamp.uint(0);
            each(stamp, 1)
                .for_each(|(at, name)| bind_buffer(context, stamp, Setting::IndexedBuffer(target, at), target, name));
        },
        F::BindRenderbuffer => |context, stamp| {
            bind(context, stamp, Setting::Renderbuffer, (O::Renderbuffer, stamp.uint(1)), stamp.uint(0))
        },
        F::BindProgramPipeline => {
            |context, stamp| bind(context, stamp, Setting::ProgramPipeline, (O::ProgramPipeline, stamp.uint(0)), 0)
        }
        F::BindTransformFeedback => |context, stamp| {
            context.bindings.forget();
            touch(context, stamp, (O::TransformFeedback, stamp.uint(1)), stamp.uint(0), false);
        },
        F::BeginQuery => |context, stamp| {
            let name = stamp.uint(stamp.call.words.len() - 1);
            bind(context, stamp, Setting::Query(stamp.uint(0)), (O::Query, name), stamp.uint(0));
        },
        F::QueryCounter => |context, stamp| touch(context, stamp, (O::Query, stamp.uint(0)), stamp.uint(1), false),
        F::NewList => |context, stamp| touch(context, stamp, (O::DisplayList, stamp.uint(0)), 0, true),
        F::CallList => |context, stamp| touch(context, stamp, (O::DisplayList, stamp.uint(0)), 0, false),
        _ => return None,
    })
}
