//! Vendors' functions and other APIs, which change objects in ways that the layer cannot follow.

use super::actions::current_program;
use super::bindings::bound_to;
use super::{Stamp, recent};
use crate::base::memory::accepted;
use crate::tracker::Tracker;
use glwhy_checks::Past;
use glwhy_checks::state::{buffer_binding_name, texture_binding_name, texture_target_of};
use glwhy_gl::consts::*;
use glwhy_gl::{Arg, Family, Function, ObjectKind};

/// More than any array of samplers has.
const MAX_HANDLES: i64 = 4096;

pub(super) fn recorder(function: &Function) -> Option<fn(&mut Tracker, &Stamp)> {
    let name = Some(function.name).filter(|_| function.family == Family::Other)?;
    if name.contains("UniformHandle") {
        return Some(set_handles);
    }
    // A shader can write an image through its handle.
    let only_reads = (name.starts_with("glGet") || name.starts_with("glIs")) && !name.starts_with("glGetImageHandle");
    let is_about_objects = ["Tex", "Buffer", "Image", "VDPAU"].iter().any(|part| name.contains(part));
    let has_objects = function.params.iter().any(|param| param.object.is_some() || param.arg == Arg::Target);
    (!only_reads && is_about_objects && has_objects).then_some(touch_objects)
}

/// `glUniformHandleui64ARB` and its like.
fn set_handles(tracker: &mut Tracker, stamp: &Stamp) {
    let call = &stamp.call;
    let Some(program) = call.uint(Arg::Program).or_else(|| current_program(tracker)) else { return };
    let Some(first) = call.int(Arg::Location).filter(|&first| first >= 0) else { return };
    recent::set_uniform(tracker, *stamp, program, first as i32);
    let locations = first..first + call.int(Arg::Count).unwrap_or(1).min(MAX_HANDLES);
    let mut objects = tracker.group.objects.lock();
    let known = &mut objects.entry(stamp.context, ObjectKind::Program, program).program.get_or_insert_default().handles;
    let is_news = locations.fold(false, |any, location| known.insert(location as i32) | any);
    drop(objects);
    if is_news {
        tracker.note_change(ObjectKind::Program, program);
    }
}

/// The function may have done anything to the objects that it names, or that are bound to its target.
fn touch_objects(tracker: &mut Tracker, stamp: &Stamp) {
    let call = &stamp.call;
    tracker.bindings.forget();
    let target = call.uint(Arg::Target).unwrap_or(0);
    let kind = match target {
        GL_RENDERBUFFER => Some(ObjectKind::Renderbuffer),
        _ if texture_binding_name(target).is_some() => Some(ObjectKind::Texture),
        _ => buffer_binding_name(target).map(|_| ObjectKind::Buffer),
    };
    let mut touched: Vec<_> = call.objects().map(|(_, kind, name)| (kind, name)).collect();
    match call.pointer(Arg::TextureNames).zip(call.int(Arg::NumTextureNames)) {
        Some((names, count)) => {
            // SAFETY: the driver has just read this many names there.
            touched.extend(unsafe { accepted(names, count) }.iter().map(|&it| (ObjectKind::Texture, it)))
        }
        None => touched.extend(kind.and_then(|kind| Some((kind, bound_to(tracker, kind, target)?)))),
    }
    let target = if kind == Some(ObjectKind::Texture) { texture_target_of(target) } else { 0 };
    touched.into_iter().for_each(|object| tracker.note_filled_unseen(object, target, &stamp.past()));
}

impl Tracker {
    /// `target` is that of a texture which has none yet, or 0.
    fn note_filled_unseen(&mut self, (kind, name): (ObjectKind, u32), target: u32, past: &Past) {
        let mut objects = self.group.objects.lock();
        let object = objects.entry(past.context, kind, name);
        object.last_used = self.history.frame;
        if kind == ObjectKind::Texture && object.target == 0 {
            object.target = target;
        }
        if matches!(kind, ObjectKind::Texture | ObjectKind::Buffer | ObjectKind::Renderbuffer) {
            object.filled = Some(past.clone());
            object.allocated.get_or_insert_with(|| past.clone());
        }
        if kind == ObjectKind::Buffer {
            object.buffer.get_or_insert_default().open_to_gpu_writes(past.order);
        }
        drop(objects);
        self.note_change(kind, name);
    }

    /// The window system has let others write an object. That is no GL call, so its first binding stands for it.
    pub fn note_exported(&mut self, kind: ObjectKind, name: u32) {
        let mut objects = self.group.objects.lock();
        let object = objects.entry(self.history.context, kind, name);
        object.filled = object.filled.take().or_else(|| object.born.clone());
        drop(objects);
        self.note_change(kind, name);
    }

    /// The window system may be about to give a bound texture the pixels of a surface.
    pub fn note_bound_textures_exported(&mut self) {
        for target in [GL_TEXTURE_2D, GL_TEXTURE_RECTANGLE] {
            if let Some(name) = bound_to(self, ObjectKind::Texture, target).filter(|&name| name != 0) {
                self.note_exported(ObjectKind::Texture, name);
            }
        }
    }
}
