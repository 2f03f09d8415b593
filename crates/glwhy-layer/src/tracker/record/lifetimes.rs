//! Making and deleting objects.

use super::bindings::bound;
use super::{Recorder, Stamp};
use crate::base::memory::accepted;
use crate::tracker::Tracker;
use glwhy_checks::history::Object;
use glwhy_gl::{Arg, Family, Function, ObjectKind};

pub(super) fn recorder(function: &Function) -> Option<Recorder> {
    let function = function.canonical.info();
    let kind = || function.params.iter().find_map(|param| param.object);
    match function.family {
        Family::CreateShader => Some(Recorder::Make(ObjectKind::Shader)),
        Family::CreateProgram | Family::CreateShaderProgramv => Some(Recorder::Make(ObjectKind::Program)),
        Family::FenceSync => Some(Recorder::Make(ObjectKind::Sync)),
        Family::GenLists => Some(Recorder::Make(ObjectKind::DisplayList)),
        Family::Other | Family::GenerateMipmap => None,
        _ if function.name.starts_with("glGen") || function.name.starts_with("glCreate") => kind().map(Recorder::Make),
        _ if function.name.starts_with("glDelete") => kind().map(Recorder::Delete),
        _ => None,
    }
}

/// The array of names that is a call's last argument, after its count.
fn listed<'a>(stamp: &Stamp<'a>) -> &'a [u32] {
    let last = stamp.call.words.len() - 1;
    // SAFETY: the driver has just read or written this many names there.
    unsafe { accepted(stamp.call.words[last], stamp.call.int_at(last - 1)) }
}

/// A range of display lists, cut at a size that no program fills.
fn lists(first: u32, count: i64) -> Vec<u32> {
    (first..first.saturating_add(count.clamp(0, 65_536) as u32)).collect()
}

pub(super) fn make(tracker: &mut Tracker, stamp: &Stamp, kind: ObjectKind) {
    let call = &stamp.call;
    let names = match kind {
        ObjectKind::Shader | ObjectKind::Program | ObjectKind::Sync => &[call.result as u32],
        ObjectKind::DisplayList if call.result as u32 == 0 => return,
        ObjectKind::DisplayList => &lists(call.result as u32, call.int_at(0))[..],
        _ => listed(stamp),
    };
    let is_born = !call.name().starts_with("glGen") || kind == ObjectKind::Sampler;
    let target = call.uint([Arg::Target, Arg::Type]).filter(|_| kind != ObjectKind::Program).unwrap_or(0);
    if kind == ObjectKind::Program {
        super::recent::forget_uniforms(tracker);
    }
    for &name in names.iter().filter(|&&name| name != 0) {
        let (made, born) = (Some(stamp.past()), is_born.then(|| stamp.past()));
        *tracker.group.objects.lock().entry(stamp.context, kind, name) =
            Object { made, born, target, last_used: stamp.frame, ..Object::default() };
        forget(tracker, kind, name);
    }
}

/// The name stands for another object now, or for none.
fn forget(tracker: &mut Tracker, kind: ObjectKind, name: u32) {
    tracker.recent.forget_use(Some((kind, name)));
    if kind == ObjectKind::VertexArray {
        tracker.vertex_arrays.all.remove(name);
    }
    if !matches!(kind, ObjectKind::Sync | ObjectKind::Query | ObjectKind::Shader | ObjectKind::DisplayList) {
        tracker.note_change(kind, name);
    }
}

pub(super) fn delete(tracker: &mut Tracker, stamp: &Stamp, kind: ObjectKind) {
    let names = match kind {
        ObjectKind::Shader | ObjectKind::Program | ObjectKind::Sync => &[stamp.uint(0)],
        ObjectKind::DisplayList => &lists(stamp.uint(0), stamp.call.int_at(1))[..],
        _ => listed(stamp),
    };
    if kind == ObjectKind::Program {
        tracker.catch_up();
    }
    for &name in names.iter().filter(|&&name| name != 0) {
        tracker.group.objects.lock().delete(stamp.context, kind, name, stamp.past());
        forget(tracker, kind, name);
        match kind {
            ObjectKind::DisplayList => _ = tracker.group.lists.lock().remove(&name),
            ObjectKind::Framebuffer => tracker.history.masked_clears.retain(|clear| clear.framebuffer != name),
            ObjectKind::Buffer => {
                let array = bound(tracker).vertex_array;
                tracker.vertex_arrays.all.get_mut(array).into_iter().for_each(|array| array.detach(name));
                tracker.bindings.unbind_blocks(name);
            }
            _ => {}
        }
    }
    if !matches!(kind, ObjectKind::Shader | ObjectKind::Program | ObjectKind::Sync) {
        tracker.bindings.forget();
    }
}
