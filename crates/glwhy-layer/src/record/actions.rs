//! Calls that act on one object: they give it storage or contents, or set a part of it.

use super::bindings::{bound, bound_to};
use super::{Recorder, Stamp};
use crate::context::Context;
use crate::guard::lock;
use crate::memory::accepted;
use glwhy_checks::Call;
use glwhy_checks::history::{Object, Objects, Part, Setting};
use glwhy_checks::state::texture_binding_name;
use glwhy_gl::consts::*;
use glwhy_gl::info_log::LogKind;
use glwhy_gl::{Family, Func, Function, Kind, ObjectKind};

/// The largest buffer that is copied in a context that cannot read it back.
const MAX_COPIED_BUFFER: usize = 256 << 10;

/// Where a function's arguments are, so that a call looks nothing up by name.
pub(crate) struct Action {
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

pub(crate) fn allocates(family: Family) -> bool {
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
        Family::Other => {
            let only_reads = ["glGet", "glIs"].iter().any(|prefix| function.name.starts_with(prefix));
            let is_about_objects = ["Tex", "Buffer", "Image", "VDPAU"].iter().any(|part| function.name.contains(part));
            let has_objects = function.params.iter().any(|param| param.object.is_some() || param.name == "target");
            (!only_reads && is_about_objects && has_objects).then_some(Recorder::Custom(extension))
        }
        Family::Uniform => Action::of(function).map(Recorder::Uniform),
        _ => Action::of(function).map(Recorder::Action),
    }
}

/// The object that a call acts on, by name or through a binding.
pub(crate) fn acted_on(context: &mut Context, call: &Call) -> Option<(ObjectKind, u32)> {
    let action = Action::of(call.function)?;
    Some((action.kind, action.object(context, call)?))
}

impl Action {
    fn of(function: &'static Function) -> Option<Self> {
        let (kind, params) = (kind_of(function.family)?, function.canonical.info().params);
        let find = |names: &[&str]| names.iter().find_map(|name| function.position(name));
        let names_one = |at: &usize| {
            params[*at].object.is_some() && (params[*at].kind != Kind::Pointer || kind == ObjectKind::Sync)
        };
        let mut objects = (0..params.len()).filter(names_one);
        let named = find(&["writeBuffer"]).or_else(|| objects.clone().find(|&at| params[at].object == Some(kind)));
        Some(Self {
            kind,
            named,
            target: find(&["writeTarget", "target"]),
            key: find(&[
                "location",
                "uniformBlockIndex",
                "attachment",
                "pname",
                "level",
                "index",
                "attribindex",
                "bindingindex",
                "mask",
            ]),
            data: find(&["data", "pixels", "bits"]),
            names_others: objects.any(|at| Some(at) != named),
            takes_unit: find(&["texunit"]).is_some(),
        })
    }

    fn object(&self, context: &mut Context, call: &Call) -> Option<u32> {
        match self.named {
            Some(at) => Some(call.words[at] as u32),
            None if self.kind == ObjectKind::Program => current_program(context),
            None if self.takes_unit => None,
            None if call.family() == Family::ReadBuffer => bound_to(context, self.kind, GL_READ_FRAMEBUFFER),
            None => bound_to(context, self.kind, self.target.map_or(0, |at| call.words[at] as u32)),
        }
    }

    #[inline(never)]
    pub(super) fn record(&self, context: &mut Context, stamp: &Stamp) {
        match self.object(context, &stamp.call) {
            Some(name) => self.record_on(context, stamp, name),
            None if self.takes_unit => context.lose_track(),
            // A proxy target changes no object.
            None => {}
        }
    }

    #[inline(always)]
    pub(super) fn record_uniform(&self, context: &mut Context, stamp: Stamp) {
        let Some(name) = self.named.map_or_else(|| current_program(context), |at| Some(stamp.uint(at))) else {
            return context.lose_track();
        };
        super::recent::set_uniform(context, stamp, name, self.key.map_or(-1, |at| stamp.uint(at) as i32));
    }

    fn record_on(&self, context: &mut Context, stamp: &Stamp, name: u32) {
        let family = stamp.call.family();
        let has_data = self.data.is_some_and(|at| stamp.call.words[at] != 0);
        let has_unpack_buffer = self.kind == ObjectKind::Texture && self.data.is_some() && !has_data && {
            let can_have = context.gl.profile.offers_enum(GL_PIXEL_UNPACK_BUFFER);
            can_have && bound_to(context, ObjectKind::Buffer, GL_PIXEL_UNPACK_BUFFER) != Some(0)
        };
        let can_read_buffers = context.gl.has(Func::GetBufferSubData) || context.gl.profile.es(3, 0);
        let array_buffer = points_into_buffer(family).then(|| bound_to(context, ObjectKind::Buffer, GL_ARRAY_BUFFER));
        let objects = &mut lock(&context.shared).objects;
        if let Some(buffer) = array_buffer.flatten().filter(|&buffer| buffer != 0) {
            stamp.put(&mut objects.entry(stamp.context, ObjectKind::Buffer, buffer).parts, Part::Call(family));
        }
        if matches!(family, Family::LinkProgram | Family::ProgramBinary) {
            context.recent.forget_uniforms(objects);
        }
        if self.names_others {
            involve_others(objects, stamp, (self.kind, name));
        }
        let object = objects.entry(stamp.context, self.kind, name);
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
        if self.kind == ObjectKind::Buffer && !can_read_buffers {
            copy_contents(object, &stamp.call, self.data);
        }
        if matches!(family, Family::LinkProgram | Family::ProgramBinary) {
            object.reset_uniforms();
        }
        stamp.put(&mut object.parts, Part::Call(family));
        let (key, target) = (self.key.map_or(0, |at| stamp.uint(at)), self.target.map_or(0, |at| stamp.uint(at)));
        parts(stamp, key, target, |part| stamp.put(&mut object.parts, part));
    }
}

#[inline(always)]
fn current_program(context: &mut Context) -> Option<u32> {
    match bound(context).program {
        0 => active_in_pipeline(context),
        name => Some(name),
    }
}

/// The program whose uniforms `glUniform*` sets where a pipeline stands in for the current one.
#[cold]
fn active_in_pipeline(context: &mut Context) -> Option<u32> {
    let pipeline =
        context.history.settings.get(Setting::ProgramPipeline).map(|bound| bound.name).filter(|&name| name != 0)?;
    // SAFETY: the context is current.
    let program =
        context.quietly(|it| unsafe { it.gl.object_integer(LogKind::Pipeline, pipeline, GL_ACTIVE_PROGRAM) })?;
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
            let buffer = stamp.call.uint("buffer").unwrap_or(0);
            let is_meant = |name: u32| name == buffer || (buffer == GL_DEPTH_STENCIL && name != GL_COLOR);
            CLEARED.iter().filter(|(_, name)| is_meant(*name)).for_each(|&(bit, _)| each(Part::Cleared(bit)));
        }
        VertexAttribPointer | VertexAttribFormat => each(Part::AttributeFormat(key)),
        EnableVertexAttribArray | DisableVertexAttribArray => each(Part::AttributeSwitch(key)),
        VertexAttribDivisor | VertexBindingDivisor => each(Part::AttributeDivisor(key)),
        BindVertexBuffer => each(Part::VertexBuffer(key)),
        VertexArrayElementBuffer => each(Part::ElementBuffer),
        UniformBlockBinding => each(Part::UniformBlockBinding(key)),
        _ => {}
    }
}

/// An object that is attached to another is in use, and most such can then be written to.
fn involve_others(objects: &mut Objects, stamp: &Stamp, acted_on: (ObjectKind, u32)) {
    let only_reads = acted_on.0 == ObjectKind::VertexArray || stamp.call.family() == Family::CopyBufferSubData;
    for (_, kind, name) in stamp.call.objects().filter(|&(_, kind, name)| name != 0 && (kind, name) != acted_on) {
        let object = objects.entry(stamp.context, kind, name);
        object.last_used = stamp.frame;
        if kind == ObjectKind::Buffer {
            stamp.put(&mut object.parts, Part::Call(stamp.call.family()));
        }
        if !only_reads && object.filled.is_none() {
            object.filled = Some(stamp.past());
        }
        if stamp.call.family() == Family::FramebufferTexture {
            stamp.put(&mut object.parts, Part::Filled(stamp.call.uint("level").unwrap_or(0)));
        }
    }
}

fn copy_contents(object: &mut Object, call: &Call, data: Option<usize>) {
    let size = call.int("size").filter(|&size| size as usize <= MAX_COPIED_BUFFER);
    // SAFETY: the driver has just read `size` bytes there.
    let bytes: &[u8] = size.zip(data).map_or(&[], |(size, at)| unsafe { accepted(call.words[at], size) });
    match call.family() {
        Family::BufferData => {
            object.contents = size.map(|size| if bytes.is_empty() { vec![0; size as usize] } else { bytes.to_vec() })
        }
        Family::BufferSubData => {
            let start = call.int("offset").unwrap_or(0) as usize;
            if let Some(part) =
                object.contents.as_mut().and_then(|contents| contents.get_mut(start..start + bytes.len()))
            {
                part.copy_from_slice(bytes);
            }
        }
        _ => object.contents = None,
    }
}

fn copy_image(context: &mut Context, stamp: &Stamp) {
    let kind = if stamp.uint(7) == GL_RENDERBUFFER { ObjectKind::Renderbuffer } else { ObjectKind::Texture };
    let objects = &mut lock(&context.shared).objects;
    let object = objects.entry(stamp.context, kind, stamp.uint(6));
    stamp.write(&mut object.filled);
    stamp.put(&mut object.parts, Part::Filled(stamp.uint(8)));
}

/// A vendor's function that the layer knows nothing of may have done anything to the objects that it touches.
fn extension(context: &mut Context, stamp: &Stamp) {
    context.bindings.forget();
    let target = stamp.call.uint("target").filter(|&target| texture_binding_name(target).is_some());
    let texture = target
        .and_then(|target| bound_to(context, ObjectKind::Texture, target))
        .map(|name| (ObjectKind::Texture, name));
    let objects = &mut lock(&context.shared).objects;
    for (kind, name) in stamp.call.objects().map(|(_, kind, name)| (kind, name)).chain(texture) {
        let object = objects.entry(stamp.context, kind, name);
        object.last_used = stamp.frame;
        if kind == ObjectKind::Texture && object.target == 0 {
            object.target = target.map_or(0, glwhy_checks::state::texture_target_of);
        }
        if matches!(kind, ObjectKind::Texture | ObjectKind::Buffer) {
            stamp.write(&mut object.filled);
            object.allocated.get_or_insert_with(|| stamp.past());
        }
    }
}
