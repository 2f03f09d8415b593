//! Which name in a failed call stands for no object, and why.

use crate::Foreign;
use crate::history::Object;
use crate::rules::prelude::*;
use Family as F;
use ObjectKind as O;

/// The most elements of an array of names that are looked at.
const MAX_ELEMENTS: usize = 256;

pub const NAME_ERRORS: &[u32] = &[GL_INVALID_OPERATION, GL_INVALID_VALUE];

/// A name that a call was given.
pub struct Named {
    /// Such as `` `texture` `` or `` `buffers[2]` ``.
    pub role: String,
    pub kind: ObjectKind,
    pub name: u32,
}

pub enum Fault<'a> {
    Zero,
    /// A shader where a program belongs, or the reverse.
    OtherKind(ObjectKind),
    /// `None` if that was so long ago that only the fact is kept.
    Deleted(Option<&'a Object>),
    /// It came from a `glGen*` and has not been bound.
    Reserved(&'a Object),
    Elsewhere(Foreign),
    NeverMade,
}

impl Named {
    pub fn diagnosis(&self, message: String) -> Diagnosis {
        Diagnosis::new(message).about(Subject::Object(self.kind, self.name))
    }
}

/// The function that gives names of a kind.
pub fn maker(kind: ObjectKind) -> Func {
    match kind {
        O::Buffer => Func::GenBuffers,
        O::DisplayList => Func::GenLists,
        O::Framebuffer => Func::GenFramebuffers,
        O::Program => Func::CreateProgram,
        O::ProgramPipeline => Func::GenProgramPipelines,
        O::Query => Func::GenQueries,
        O::Renderbuffer => Func::GenRenderbuffers,
        O::Sampler => Func::GenSamplers,
        O::Shader => Func::CreateShader,
        O::Sync => Func::FenceSync,
        O::Texture => Func::GenTextures,
        O::TransformFeedback => Func::GenTransformFeedbacks,
        O::VertexArray => Func::GenVertexArrays,
    }
}

/// The kind that `glObjectLabel` and `glCopyImageSubData` mean by an enumerant.
fn kind_for(identifier: u32) -> Option<ObjectKind> {
    Some(match identifier {
        GL_BUFFER => O::Buffer,
        GL_DISPLAY_LIST => O::DisplayList,
        GL_FRAMEBUFFER => O::Framebuffer,
        GL_PROGRAM => O::Program,
        GL_PROGRAM_PIPELINE => O::ProgramPipeline,
        GL_QUERY => O::Query,
        GL_RENDERBUFFER => O::Renderbuffer,
        GL_SAMPLER => O::Sampler,
        GL_SHADER => O::Shader,
        GL_TRANSFORM_FEEDBACK => O::TransformFeedback,
        GL_VERTEX_ARRAY => O::VertexArray,
        GL_TEXTURE => O::Texture,
        target => Group::CopyImageSubDataTarget.find(target).map(|_| O::Texture)?,
    })
}

fn names_in(failure: &Failure) -> Vec<Named> {
    let call = &failure.call;
    let named = |at: usize, kind, name| Named { role: format!("`{}`", call.function.params[at].name), kind, name };
    let mut names: Vec<Named> = call.objects().map(|(at, kind, name)| named(at, kind, name)).collect();
    let mut add = |param, kind: Option<ObjectKind>| {
        names.extend(call.position(param).zip(kind).map(|(at, kind)| named(at, kind, call.words[at] as u32)));
    };
    match call.family() {
        F::ObjectLabel | F::GetObjectLabel => add(Arg::Name, call.uint(Arg::Identifier).and_then(kind_for)),
        F::ObjectPtrLabel | F::GetObjectPtrLabel => add(Arg::Ptr, Some(O::Sync)),
        F::BeginConditionalRender => add(Arg::Id, Some(O::Query)),
        _ if call.position(Arg::SrcName).is_some() => {
            add(Arg::SrcName, call.uint(Arg::SrcTarget).and_then(kind_for));
            add(Arg::DstName, call.uint(Arg::DstTarget).and_then(kind_for));
        }
        _ if call.name().starts_with("glBind") => {
            for (at, param) in call.params().iter().enumerate().filter(|(_, param)| param.kind == Kind::Pointer) {
                let (Some(kind), Some(count)) = (param.object, call.uint(Arg::Count)) else { continue };
                let all = failure.uints_at(call.words[at], (count as usize).min(MAX_ELEMENTS)).unwrap_or_default();
                let element = |(index, name)| Named { role: format!("`{}[{index}]`", param.name), kind, name };
                names.extend(all.into_iter().enumerate().map(element));
            }
        }
        _ => {}
    }
    names
}

/// Whether 0 means "none" or "the default one" here.
fn takes_zero(failure: &Failure, kind: ObjectKind) -> bool {
    let call = &failure.call;
    let binds = call.name().starts_with("glBind");
    match (kind, call.family()) {
        (_, F::ObjectLabel | F::GetObjectLabel | F::CopyImageSubData) => false,
        (O::Framebuffer | O::TransformFeedback | O::DisplayList, _) => true,
        (_, F::DeleteProgram | F::DeleteShader | F::DeleteSync) => true,
        (O::Program, family) => matches!(family, F::UseProgram | F::UseProgramStages | F::ActiveShaderProgram),
        (O::VertexArray, _) => binds || !failure.profile().is_core(),
        (O::Buffer, F::BindVertexBuffer | F::BindVertexBuffers | F::VertexArrayElementBuffer) => true,
        (O::Buffer, F::TexBuffer | F::TexBufferRange | F::TransformFeedbackBufferBase | F::Other) => true,
        (O::Texture, F::FramebufferTexture | F::Other) | (O::Renderbuffer, F::FramebufferRenderbuffer) => true,
        (O::Texture, _) => binds || call.name().ends_with("EXT") && call.position(Arg::Target).is_some(),
        _ => binds,
    }
}

/// Whether the call would turn a reserved name into an object.
fn completes_reserved(call: &Call, named: &Named) -> bool {
    match (named.kind, call.family()) {
        (_, F::ObjectLabel | F::GetObjectLabel) => false,
        (O::ProgramPipeline | O::Sampler, _) => true,
        (O::Buffer, F::BindBuffer | F::BindBufferBase | F::BindBufferRange | F::BindVertexBuffer) => true,
        (_, F::BindTexture | F::BindFramebuffer | F::BindRenderbuffer | F::BindVertexArray) => true,
        (_, F::BindTransformFeedback | F::BeginQuery | F::QueryCounter) => true,
        (_, F::TextureView) => named.role == "`texture`",
        _ => is_old_direct_access(call),
    }
}

/// `GL_EXT_direct_state_access` makes an object of any name that it is given.
fn is_old_direct_access(call: &Call) -> bool {
    call.function.availability().extensions.iter().any(|&(extension, _)| extension == "GL_EXT_direct_state_access")
}

/// Whether the call would accept a name that the program chose for itself.
fn takes_any_name(failure: &Failure, kind: ObjectKind) -> bool {
    let (call, profile) = (&failure.call, failure.profile());
    match call.family() {
        _ if kind == O::DisplayList => true,
        F::BindBuffer | F::BindBufferBase | F::BindBufferRange | F::BindTexture => !profile.is_core(),
        F::BindFramebuffer | F::BindRenderbuffer => profile.is_es() || call.name().ends_with("EXT"),
        F::BeginQuery => !profile.is_core() && !profile.is_es(),
        _ => is_old_direct_access(call) && !profile.is_core() && !matches!(kind, O::Program | O::VertexArray),
    }
}

fn fault<'a>(failure: &Failure<'a>, named: &Named) -> Option<Fault<'a>> {
    let Named { kind, name, .. } = *named;
    if name == 0 {
        return (!takes_zero(failure, kind)).then_some(Fault::Zero);
    }
    let record = failure.object(kind, name);
    let exists = match kind {
        O::Sync => record.map_or(!failure.history.is_complete, |it| it.deleted.is_none()),
        _ => failure.exists(kind, name)?,
    };
    if exists || takes_any_name(failure, kind) {
        return None;
    }
    let twin = match kind {
        O::Shader => Some(O::Program),
        O::Program => Some(O::Shader),
        _ => None,
    };
    if let Some(twin) = twin.filter(|&twin| failure.exists(twin, name) == Some(true)) {
        return Some(Fault::OtherKind(twin));
    }
    let completes = completes_reserved(&failure.call, named);
    match record {
        Some(object) if object.deleted.is_some() => Some(Fault::Deleted(Some(object))),
        Some(object) if object.made.is_some() => (!completes).then_some(Fault::Reserved(object)),
        _ if failure.objects.was_deleted_long_ago(failure.history.context, kind, name) => Some(Fault::Deleted(None)),
        // It may have been reserved by a call that was not seen.
        _ if completes && !failure.history.is_complete => None,
        _ => Some(failure.driver.made_elsewhere(kind, name).map_or(Fault::NeverMade, Fault::Elsewhere)),
    }
}

/// The first name in a call that the call cannot use.
pub fn bad_name<'a>(failure: &Failure<'a>) -> Option<(Named, Fault<'a>)> {
    names_in(failure).into_iter().find_map(|named| fault(failure, &named).map(|fault| (named, fault)))
}

/// The name of the function that deletes objects of a kind.
pub fn deleter(kind: ObjectKind) -> String {
    ["glGen", "glCreate", "glFence"]
        .iter()
        .fold(maker(kind).name().to_owned(), |name, verb| name.replace(verb, "glDelete"))
}

/// As in "3 buffers".
pub fn how_many(count: usize, kind: ObjectKind) -> String {
    counted(count, &if kind == O::Query { "query/queries".to_owned() } else { kind.to_string() })
}
