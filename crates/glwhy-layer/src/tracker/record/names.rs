//! Calls that carry text: labels, debug groups, and the names of shader variables.

use super::Stamp;
use crate::base::host::cut;
use crate::base::memory::{accepted, accepted_text};
use crate::tracker::Tracker;
use glwhy_checks::history::{Lookup, Part};
use glwhy_gl::consts::*;
use glwhy_gl::{Family, Func, ObjectKind};

/// The bytes that are kept of a label or a group's name.
const MAX_LABEL: usize = 1024;
/// The names that are remembered for one program and one kind of lookup.
const MAX_LOOKUPS: usize = 8192;

pub(super) fn recorder(family: Family) -> Option<fn(&mut Tracker, &Stamp)> {
    Some(match family {
        Family::ObjectLabel => label,
        Family::PushDebugGroup => {
            |tracker, stamp| tracker.history.groups.push((text(stamp, 3, stamp.call.int_at(2)), stamp.past()))
        }
        Family::PopDebugGroup => |tracker, _| _ = tracker.history.groups.pop(),
        Family::GetUniformLocation | Family::GetAttribLocation | Family::GetUniformBlockIndex => lookup,
        Family::BindAttribLocation | Family::BindFragDataLocation | Family::BindFragDataLocationIndexed => lookup,
        Family::GetProgramResourceIndex | Family::GetProgramResourceLocation => lookup,
        Family::TransformFeedbackVaryings => captured,
        _ => return None,
    })
}

fn text(stamp: &Stamp, position: usize, length: i64) -> String {
    // SAFETY: the driver has just read this string.
    let bytes = unsafe { accepted_text(stamp.call.words[position], length) };
    if bytes.len() > MAX_LABEL {
        cut(&format!("a label or group name is longer than {MAX_LABEL} bytes; only its start is shown"));
    }
    String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_LABEL)]).into_owned()
}

/// `glObjectLabel` or `glLabelObjectEXT`.
pub(super) fn label(tracker: &mut Tracker, stamp: &Stamp) {
    let kind = match stamp.uint(0) {
        GL_BUFFER | GL_BUFFER_OBJECT_EXT => ObjectKind::Buffer,
        GL_DISPLAY_LIST => ObjectKind::DisplayList,
        GL_FRAMEBUFFER => ObjectKind::Framebuffer,
        GL_PROGRAM | GL_PROGRAM_OBJECT_EXT => ObjectKind::Program,
        GL_PROGRAM_PIPELINE | GL_PROGRAM_PIPELINE_OBJECT_EXT => ObjectKind::ProgramPipeline,
        GL_QUERY | GL_QUERY_OBJECT_EXT => ObjectKind::Query,
        GL_RENDERBUFFER => ObjectKind::Renderbuffer,
        GL_SAMPLER => ObjectKind::Sampler,
        GL_SHADER | GL_SHADER_OBJECT_EXT => ObjectKind::Shader,
        GL_TEXTURE => ObjectKind::Texture,
        GL_TRANSFORM_FEEDBACK => ObjectKind::TransformFeedback,
        GL_VERTEX_ARRAY | GL_VERTEX_ARRAY_OBJECT_EXT => ObjectKind::VertexArray,
        _ => return,
    };
    let is_terminated = stamp.call.func() == Func::LabelObjectEXT && stamp.call.int_at(2) == 0;
    let label = text(stamp, 3, if is_terminated { -1 } else { stamp.call.int_at(2) });
    tracker.group.objects.lock().entry(stamp.context, kind, stamp.uint(1)).label = (!label.is_empty()).then_some(label);
}

fn lookup(tracker: &mut Tracker, stamp: &Stamp) {
    let (call, program) = (&stamp.call, stamp.uint(0));
    // SAFETY: the driver has just read this string.
    let name = unsafe { accepted_text(call.words[call.words.len() - 1], -1) };
    let gives_location = call.function.returns == glwhy_gl::Kind::Void;
    let value = if gives_location { stamp.uint(1) as i32 } else { call.result as i32 };
    let fresh = || Lookup { name: String::from_utf8_lossy(name).into_owned(), value, past: stamp.past() };
    let mut objects = tracker.group.objects.lock();
    let object = objects.entry(stamp.context, ObjectKind::Program, program);
    if gives_location {
        stamp.put(&mut object.parts, Part::Call(call.family()));
    }
    let known = object.program.get_or_insert_default().lookups.entry(call.family()).or_default();
    if let Some(lookup) = known.get_mut(name) {
        lookup.value = value;
        stamp.overwrite(&mut lookup.past);
    } else if known.len() < MAX_LOOKUPS {
        known.insert(name.into(), fresh());
    }
    if value == -1 {
        tracker.history.failed_lookups.insert(call.family(), (program, fresh()));
    }
}

fn captured(tracker: &mut Tracker, stamp: &Stamp) {
    // SAFETY: the driver has just read this many terminated strings.
    let names = unsafe {
        let pointers = accepted::<usize>(stamp.call.words[2], stamp.call.int_at(1));
        pointers.iter().map(|&name| String::from_utf8_lossy(accepted_text(name as u64, -1)).into_owned()).collect()
    };
    let mut objects = tracker.group.objects.lock();
    let object = objects.entry(stamp.context, ObjectKind::Program, stamp.uint(0));
    object.program.get_or_insert_default().captured = names;
    stamp.put(&mut object.parts, Part::Call(Family::TransformFeedbackVaryings));
}
