//! Making and deleting objects.

use super::{Recorder, Stamp};
use crate::context::Context;
use crate::guard::lock;
use crate::memory::accepted;
use glwhy_checks::history::Object;
use glwhy_gl::{Family, Function, ObjectKind};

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

pub(super) fn make(context: &mut Context, stamp: &Stamp, kind: ObjectKind) {
    let call = &stamp.call;
    let names = match kind {
        ObjectKind::Shader | ObjectKind::Program | ObjectKind::Sync => &[call.result as u32],
        ObjectKind::DisplayList if call.result as u32 == 0 => return,
        ObjectKind::DisplayList => &lists(call.result as u32, call.int_at(0))[..],
        _ => listed(stamp),
    };
    let is_born = !call.name().starts_with("glGen") || kind == ObjectKind::Sampler;
    let target = call.uint("target|type").filter(|_| kind != ObjectKind::Program).unwrap_or(0);
    let objects = &mut lock(&context.shared).objects;
    if kind == ObjectKind::Program {
        context.recent.forget_uniforms(objects);
    }
    for &name in names.iter().filter(|&&name| name != 0) {
        let (made, born) = (Some(stamp.past()), is_born.then(|| stamp.past()));
        *objects.entry(stamp.context, kind, name) =
            Object { made, born, target, last_used: stamp.frame, ..Object::default() };
    }
}

pub(super) fn delete(context: &mut Context, stamp: &Stamp, kind: ObjectKind) {
    let names = match kind {
        ObjectKind::Shader | ObjectKind::Program | ObjectKind::Sync => &[stamp.uint(0)],
        ObjectKind::DisplayList => &lists(stamp.uint(0), stamp.call.int_at(1))[..],
        _ => listed(stamp),
    };
    if kind == ObjectKind::Framebuffer {
        names.iter().for_each(|&name| crate::successes::withdraw_status(context, name));
    }
    let mut shared = lock(&context.shared);
    if kind == ObjectKind::Program {
        context.recent.write_back(&mut shared.objects);
    }
    for &name in names.iter().filter(|&&name| name != 0) {
        shared.objects.delete(stamp.context, kind, name, stamp.past());
        if kind == ObjectKind::DisplayList {
            shared.lists.remove(&name);
        }
    }
    if !matches!(kind, ObjectKind::Shader | ObjectKind::Program | ObjectKind::Sync) {
        context.bindings.forget();
    }
}
