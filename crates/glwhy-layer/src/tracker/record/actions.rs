//! Calls that act on one object: they give it storage or contents, or set a part of it.

use super::bindings::{bound, bound_to};
use super::{Recorder, Stamp, buffers, clears, redone};
use crate::base::host::has_questions;
use crate::tracker::Tracker;
use crate::tracker::query::can_read_buffers;
use glwhy_checks::Call;
use glwhy_checks::history::{Mapping, Object, Part, Setting};
use glwhy_gl::consts::*;
use glwhy_gl::info_log::LogKind;
use glwhy_gl::{Arg, Family, Function, Kind, ObjectKind};

/// Where a function's arguments are, so that a call looks nothing up by name.
pub struct Action {
    kind: ObjectKind,
    /// The object's name, in the forms that take one.
    named: Option<usize>,
    target: Option<usize>,
    /// What tells this part of the object from others, such as a level or an index.
    key: Option<usize>,
    data: Option<usize>,
    /// Whether other arguments name objects too.
    names_others: bool,
    /// `glMultiTex*EXT`, which acts on a unit that is not the active one.
    takes_unit: bool,
}

pub fn allocates(family: Family) -> bool {
    use Family::*;
    matches!(
        family,
        BufferData
            | BufferStorage
            | RenderbufferStorage
            | TexImage
            | TexImageMultisample
            | TexStorage
            | TexStorageMultisample
            | CompressedTexImage
            | CopyTexImage
            | TexBuffer
            | TexBufferRange
            | TextureView
    )
}

fn fills(family: Family) -> bool {
    use Family::*;
    matches!(
        family,
        BufferSubData
            | MapBuffer
            | MapBufferRange
            | ClearBufferData
            | ClearBufferSubData
            | CopyBufferSubData
            | TexSubImage
            | CompressedTexSubImage
            | CopyTexImage
            | CopyTexSubImage
            | ClearTexImage
            | ClearTexSubImage
            | TexBuffer
            | TexBufferRange
            | TextureView
    )
}

/// Whether a call leaves the object as it was, as far as any draw can tell.
fn changes_nothing(family: Family) -> bool {
    use Family::*;
    matches!(family, GetBufferSubData | FlushMappedBufferRange | InvalidateBufferData | GetTexImage | GetTexSubImage)
        || matches!(family, ReadBuffer | Clear | ClearBuffer | CheckFramebufferStatus | InvalidateFramebuffer)
        || matches!(family, ValidateProgram | GetProgramiv | GetProgramInfoLog | ValidateProgramPipeline)
        || matches!(family, ShaderSource | CompileShader | GetShaderiv | GetShaderInfoLog)
        || matches!(family, ClientWaitSync | WaitSync | GetSynciv | GetQueryObject | GetQueryBufferObject)
}

/// Whether a call gives a parameter the value that it had, as many programs do before each draw.
fn repeats_parameter(object: &Object, call: &Call, name: u32) -> bool {
    let value = |call: &Call| call.float([Arg::Param, Arg::UniformBlockBinding]);
    let part = match call.family() {
        Family::TexParameter | Family::SamplerParameter => Part::Parameter(name),
        Family::UniformBlockBinding => Part::UniformBlockBinding(name),
        _ => return false,
    };
    object.part(part).and_then(|past| value(&past.call())).is_some_and(|it| value(call) == Some(it))
}

/// Whether a call ties an array to the buffer that is bound to `GL_ARRAY_BUFFER`.
fn points_into_buffer(family: Family) -> bool {
    use Family::*;
    matches!(family, VertexAttribPointer | VertexPointer | NormalPointer | ColorPointer | TexCoordPointer)
}

fn kind_of(family: Family) -> Option<ObjectKind> {
    use Family::*;
    Some(match family {
        BufferData
        | BufferStorage
        | BufferSubData
        | MapBuffer
        | MapBufferRange
        | UnmapBuffer
        | FlushMappedBufferRange => ObjectKind::Buffer,
        ClearBufferData | ClearBufferSubData | CopyBufferSubData | InvalidateBufferData | GetBufferSubData => {
            ObjectKind::Buffer
        }
        TexImage | TexImageMultisample | TexStorage | TexStorageMultisample | TexSubImage | TexParameter => {
            ObjectKind::Texture
        }
        CompressedTexImage | CompressedTexSubImage | CopyTexImage | CopyTexSubImage | GenerateMipmap => {
            ObjectKind::Texture
        }
        ClearTexImage | ClearTexSubImage | TexBuffer | TexBufferRange | TextureView | GetTexImage | GetTexSubImage => {
            ObjectKind::Texture
        }
        SamplerParameter => ObjectKind::Sampler,
        RenderbufferStorage => ObjectKind::Renderbuffer,
        FramebufferTexture | FramebufferRenderbuffer | FramebufferParameter | DrawBuffer | DrawBuffers => {
            ObjectKind::Framebuffer
        }
        ReadBuffer | Clear | ClearBuffer | CheckFramebufferStatus | InvalidateFramebuffer => ObjectKind::Framebuffer,
        VertexAttribPointer | VertexAttribFormat | VertexAttribBinding | VertexAttribDivisor | VertexBindingDivisor => {
            ObjectKind::VertexArray
        }
        EnableVertexAttribArray | DisableVertexAttribArray | BindVertexBuffer | BindVertexBuffers => {
            ObjectKind::VertexArray
        }
        VertexArrayElementBuffer | VertexPointer | NormalPointer | ColorPointer | TexCoordPointer => {
            ObjectKind::VertexArray
        }
        Uniform | UniformBlockBinding | ShaderStorageBlockBinding | LinkProgram | ProgramBinary | ProgramParameter => {
            ObjectKind::Program
        }
        AttachShader | DetachShader | ValidateProgram | GetProgramiv | GetProgramInfoLog => ObjectKind::Program,
        ShaderSource | CompileShader | SpecializeShader | GetShaderiv | GetShaderInfoLog => ObjectKind::Shader,
        UseProgramStages | ActiveShaderProgram | ValidateProgramPipeline => ObjectKind::ProgramPipeline,
        TransformFeedbackBufferBase | TransformFeedbackBufferRange => ObjectKind::TransformFeedback,
        ClientWaitSync | WaitSync | GetSynciv => ObjectKind::Sync,
        GetQueryObject | GetQueryBufferObject => ObjectKind::Query,
        _ => return None,
    })
}

pub(super) fn recorder(function: &'static Function) -> Option<Recorder> {
    match function.family {
        Family::CopyImageSubData => Some(Recorder::Custom(copy_image)),
        Family::Uniform => Action::of(function).map(Recorder::Uniform),
        _ => Action::of(function).map(Recorder::Action),
    }
}

/// The object that a call acts on, by name or through a binding.
pub fn acted_on(tracker: &mut Tracker, call: &Call) -> Option<(ObjectKind, u32)> {
    let action = Action::of(call.function)?;
    Some((action.kind, action.object(tracker, call)?))
}

/// Before a `glUnmapBuffer`: takes what the program has written as an upload.
pub fn read_mapping(tracker: &mut Tracker, call: &Call) -> Option<()> {
    let ((kind, name), context) = (acted_on(tracker, call)?, tracker.history.context);
    let Mapping { address, bytes, .. } =
        tracker.group.objects.lock().get(context, kind, name)?.buffer.as_ref()?.mapping()?;
    // Through the kernel, since a mapping for writing need not be readable.
    let data = crate::base::memory::read_ordinary(address, bytes.end.checked_sub(bytes.start)? as usize);
    tracker.group.objects.lock().entry(context, kind, name).buffer.as_mut()?.end_mapping(data.as_deref());
    Some(())
}

impl Action {
    fn of(function: &'static Function) -> Option<Self> {
        let (kind, params) = (kind_of(function.family)?, function.canonical.info().params);
        let names_one = |at: &usize| {
            params[*at].object.is_some() && (params[*at].kind != Kind::Pointer || kind == ObjectKind::Sync)
        };
        let mut objects = (0..params.len()).filter(names_one);
        let named =
            function.position(Arg::WriteBuffer).or_else(|| objects.clone().find(|&at| params[at].object == Some(kind)));
        Some(Self {
            kind,
            named,
            target: function.position([Arg::WriteTarget, Arg::Target]),
            key: function.position([
                Arg::Location,
                Arg::UniformBlockIndex,
                Arg::Attachment,
                Arg::Pname,
                Arg::Level,
                Arg::Index,
                Arg::Attribindex,
                Arg::BindingIndex,
                Arg::Mask,
            ]),
            data: function.position([Arg::Data, Arg::Pixels, Arg::Bits]),
            names_others: objects.any(|at| Some(at) != named),
            takes_unit: function.position(Arg::Texunit).is_some(),
        })
    }

    fn object(&self, tracker: &mut Tracker, call: &Call) -> Option<u32> {
        match self.named {
            Some(at) => Some(call.words[at] as u32),
            None if self.kind == ObjectKind::Program => current_program(tracker),
            None if self.takes_unit => None,
            None if call.family() == Family::ReadBuffer => bound_to(tracker, self.kind, GL_READ_FRAMEBUFFER),
            None => bound_to(tracker, self.kind, self.target.map_or(0, |at| call.words[at] as u32)),
        }
    }

    #[inline(never)]
    pub(super) fn record(&self, tracker: &mut Tracker, stamp: &Stamp) {
        match self.object(tracker, &stamp.call) {
            Some(name) => self.record_on(tracker, stamp, name),
            None if self.takes_unit => tracker.lose_track(),
            // A proxy target changes no object.
            None => {}
        }
    }

    #[inline(always)]
    pub(super) fn record_uniform(&self, tracker: &mut Tracker, stamp: Stamp) -> Option<(u32, i32)> {
        let Some(name) = self.named.map_or_else(|| current_program(tracker), |at| Some(stamp.uint(at))) else {
            tracker.lose_track();
            return None;
        };
        let location = self.key.map_or(-1, |at| stamp.uint(at) as i32);
        super::recent::set_uniform(tracker, stamp, name, location);
        Some((name, location))
    }

    fn record_on(&self, tracker: &mut Tracker, stamp: &Stamp, name: u32) {
        let family = stamp.call.family();
        let has_data = self.data.is_some_and(|at| stamp.call.words[at] != 0);
        let has_unpack_buffer = self.kind == ObjectKind::Texture && self.data.is_some() && !has_data && {
            let can_have = tracker.gl.profile.offers_enum(GL_PIXEL_UNPACK_BUFFER);
            can_have && bound_to(tracker, ObjectKind::Buffer, GL_PIXEL_UNPACK_BUFFER) != Some(0)
        };
        let array_buffer = points_into_buffer(family).then(|| bound_to(tracker, ObjectKind::Buffer, GL_ARRAY_BUFFER));
        let array_buffer = array_buffer.flatten().unwrap_or(0);
        let (key, target) = (self.key.map_or(0, |at| stamp.uint(at)), self.target.map_or(0, |at| stamp.uint(at)));
        match family {
            Family::LinkProgram | Family::ProgramBinary => super::recent::forget_uniforms(tracker),
            Family::Clear | Family::ClearBuffer => clears::record(tracker, stamp, name),
            Family::TexCoordPointer if is_other_client_unit(tracker) => {}
            _ if self.kind == ObjectKind::VertexArray => {
                tracker.vertex_arrays.all.or_default(name).record(&stamp.call, array_buffer)
            }
            _ => {}
        }
        if self.names_others {
            involve_others(tracker, stamp, (self.kind, name));
        }
        let mut objects = tracker.group.objects.lock();
        if array_buffer != 0 {
            let object = objects.entry(stamp.context, ObjectKind::Buffer, array_buffer);
            stamp.put(&mut object.parts, Part::Call(family));
            object.buffer.iter_mut().for_each(|buffer| buffer.used_as(|uses| uses.vertices = true));
        }
        let object = objects.entry(stamp.context, self.kind, name);
        let has_changed = !changes_nothing(family) && !repeats_parameter(object, &stamp.call, key);
        object.last_used = stamp.frame;
        if object.target == 0 && self.kind == ObjectKind::Texture {
            object.target = self.target.map_or(0, |at| glwhy_checks::state::texture_target_of(stamp.uint(at)));
        }
        if allocates(family) {
            stamp.write(&mut object.allocated);
        }
        if fills(family) || (allocates(family) && (has_data || has_unpack_buffer)) {
            stamp.write(&mut object.filled);
            if self.kind == ObjectKind::Texture {
                stamp.put(&mut object.parts, Part::Filled(self.key.map_or(0, |at| stamp.uint(at))));
            }
        }
        if self.kind == ObjectKind::Buffer && (allocates(family) || object.buffer.is_some()) {
            let buffer = object.buffer.get_or_insert_default();
            buffer.used_as(|uses| {
                buffers::note_target(uses, if target == 0 { object.target } else { target });
                uses.is_unreadable = !can_read_buffers(&tracker.gl);
                uses.is_asked_about = has_questions();
            });
            buffers::record(buffer, &stamp.call);
        }
        if matches!(family, Family::LinkProgram | Family::ProgramBinary) {
            object.reset_uniforms();
        }
        if let Some(part) = redone::part_set_up(family, key, target) {
            redone::record(object, part, stamp, &tracker.history);
        }
        stamp.put(&mut object.parts, Part::Call(family));
        parts(stamp, key, target, |part| stamp.put(&mut object.parts, part));
        drop(objects);
        if has_changed {
            tracker.note_change(self.kind, name);
        }
    }
}

/// Of the fixed-function texture coordinates, only the first unit's are followed.
fn is_other_client_unit(tracker: &Tracker) -> bool {
    tracker.history.last(Family::ClientActiveTexture).is_some_and(|past| past.words[0] as u32 != GL_TEXTURE0)
}

#[inline(always)]
pub(super) fn current_program(tracker: &mut Tracker) -> Option<u32> {
    match bound(tracker).program {
        0 => active_in_pipeline(tracker),
        name => Some(name),
    }
}

/// The program whose uniforms `glUniform*` sets where a pipeline stands in for the current one.
#[cold]
fn active_in_pipeline(tracker: &mut Tracker) -> Option<u32> {
    let pipeline =
        tracker.history.settings.get(Setting::ProgramPipeline).map(|bound| bound.name).filter(|&name| name != 0)?;
    // SAFETY: the context is current.
    let program =
        tracker.quietly(|it| unsafe { it.gl.object_integer(LogKind::Pipeline, pipeline, GL_ACTIVE_PROGRAM) })?;
    (program != 0).then_some(program as u32)
}

fn parts(stamp: &Stamp, key: u32, target: u32, mut each: impl FnMut(Part)) {
    use Family::*;
    const CLEARED: [(u32, u32); 3] =
        [(GL_COLOR_BUFFER_BIT, GL_COLOR), (GL_DEPTH_BUFFER_BIT, GL_DEPTH), (GL_STENCIL_BUFFER_BIT, GL_STENCIL)];
    match stamp.call.family() {
        TexParameter | SamplerParameter => each(Part::Parameter(key)),
        TexImage | TexImageMultisample | CompressedTexImage | CopyTexImage => each(Part::Image(target, key)),
        FramebufferTexture | FramebufferRenderbuffer if key == GL_DEPTH_STENCIL_ATTACHMENT => {
            [key, GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT]
                .into_iter()
                .for_each(|point| each(Part::Attachment(point)));
        }
        FramebufferTexture | FramebufferRenderbuffer => each(Part::Attachment(key)),
        Clear => CLEARED.iter().filter(|(bit, _)| key & bit != 0).for_each(|&(bit, _)| each(Part::Cleared(bit))),
        ClearBuffer => {
            let buffer = stamp.call.uint(Arg::Buffer).unwrap_or(0);
            let is_meant = |name: u32| name == buffer || (buffer == GL_DEPTH_STENCIL && name != GL_COLOR);
            CLEARED.iter().filter(|(_, name)| is_meant(*name)).for_each(|&(bit, _)| each(Part::Cleared(bit)));
        }
        VertexAttribPointer | VertexAttribFormat => each(Part::AttributeFormat(key)),
        EnableVertexAttribArray | DisableVertexAttribArray => each(Part::AttributeSwitch(key)),
        VertexAttribDivisor | VertexBindingDivisor => each(Part::AttributeDivisor(key)),
        BindVertexBuffer => each(Part::VertexBuffer(key)),
        BindVertexBuffers => {
            let [first, count] = [Arg::First, Arg::Count].map(|arg| stamp.call.uint(arg).unwrap_or(0));
            (first..first.saturating_add(count)).for_each(|binding| each(Part::VertexBuffer(binding)));
        }
        VertexArrayElementBuffer => each(Part::ElementBuffer),
        UniformBlockBinding => each(Part::UniformBlockBinding(key)),
        _ => {}
    }
}

/// An object that is attached to another is in use, and most such can then be written to.
fn involve_others(tracker: &mut Tracker, stamp: &Stamp, acted_on: (ObjectKind, u32)) {
    let only_reads = acted_on.0 == ObjectKind::VertexArray || stamp.call.family() == Family::CopyBufferSubData;
    for (_, kind, name) in stamp.call.objects().filter(|&(_, kind, name)| name != 0 && (kind, name) != acted_on) {
        let mut objects = tracker.group.objects.lock();
        let object = objects.entry(stamp.context, kind, name);
        object.last_used = stamp.frame;
        if kind == ObjectKind::Buffer {
            stamp.put(&mut object.parts, Part::Call(stamp.call.family()));
            let buffer = object.buffer.get_or_insert_default();
            match stamp.call.family() {
                Family::BindVertexBuffer => buffer.used_as(|uses| uses.vertices = true),
                Family::VertexArrayElementBuffer => buffer.used_as(|uses| uses.indices = true),
                _ if only_reads => {}
                _ => _ = buffer.open_to_gpu_writes(stamp.order),
            }
        }
        if !only_reads && object.filled.is_none() {
            object.filled = Some(stamp.past());
        }
        if stamp.call.family() == Family::FramebufferTexture {
            stamp.put(&mut object.parts, Part::Filled(stamp.call.uint(Arg::Level).unwrap_or(0)));
        }
        drop(objects);
        if !only_reads {
            tracker.note_change(kind, name);
        }
    }
}

fn copy_image(tracker: &mut Tracker, stamp: &Stamp) {
    let kind = if stamp.uint(7) == GL_RENDERBUFFER { ObjectKind::Renderbuffer } else { ObjectKind::Texture };
    let mut objects = tracker.group.objects.lock();
    let object = objects.entry(stamp.context, kind, stamp.uint(6));
    stamp.write(&mut object.filled);
    stamp.put(&mut object.parts, Part::Filled(stamp.uint(8)));
    drop(objects);
    tracker.note_change(kind, stamp.uint(6));
}
