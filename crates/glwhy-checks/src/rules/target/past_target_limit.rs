use crate::Target;
use crate::rules::prelude::*;
use crate::state::{Format, texture_target_of};
use Family as F;

rule! {
    /// A size, an index or a count is past a limit of the target.
    ///
    /// Some specifications promise far less than any device has, such as textures of 64 x 64. For those limits the
    /// target also has a usual value. The program is told that one, and what lies between the two is a note.
    ///
    /// ## Fix
    /// Ask for the limit with `glGetIntegerv`, and keep to it. Under `--target` that gives the target's limit.
    ///
    /// ## Example
    /// ```diff es30 es3.0
    /// -texture_2d(4096, 1);
    /// +texture_2d(2048, 2);
    /// ```
    /// > `width` is 4096 in glTexImage2D, but OpenGL ES 3.0 promises only 2048 (GL_MAX_TEXTURE_SIZE)
    "past-target-limit": Error,
    OnTargetCall(|family| ROWS.iter().any(|row| row.0.contains(&family)), of_call),
    OnTargetDraw(of_draw),
}

/// How an argument bears on its limit.
#[derive(Clone, Copy)]
enum Bound {
    /// The limit's value at this index is the most that it may be.
    Amount(usize),
    /// It counts from this value, and the limit says how many there are.
    Index(u32),
    Multiple,
}

use Bound::*;

/// The limit may hang on another argument.
type Row = (&'static [Family], &'static [Arg], Bound, fn(&Success) -> Option<u32>);

const IMAGES: &[Family] = &[
    F::TexImage,
    F::TexStorage,
    F::CompressedTexImage,
    F::CopyTexImage,
    F::TexImageMultisample,
    F::TexStorageMultisample,
];
const MULTISAMPLED: &[Family] = &[F::RenderbufferStorage, F::TexImageMultisample, F::TexStorageMultisample];
const PER_ATTRIBUTE: &[Family] =
    &[F::VertexAttribPointer, F::EnableVertexAttribArray, F::VertexAttribFormat, F::BindAttribLocation];
const INDEXED_BINDS: &[Family] = &[F::BindBufferBase, F::BindBufferRange];
const PER_VIEWPORT: &[Family] = &[F::ViewportIndexedf, F::ViewportIndexedfv, F::ScissorIndexed, F::ScissorIndexedv];

#[rustfmt::skip]
static ROWS: &[Row] = &[
    (IMAGES, &[Arg::Width], Amount(0), |it| side_limit(texture_kind(it)?, 0)),
    (IMAGES, &[Arg::Height], Amount(0), |it| side_limit(texture_kind(it)?, 1)),
    (IMAGES, &[Arg::Depth], Amount(0), |it| side_limit(texture_kind(it)?, 2)),
    (&[F::RenderbufferStorage], &[Arg::Width], Amount(0), |_| Some(GL_MAX_RENDERBUFFER_SIZE)),
    (&[F::RenderbufferStorage], &[Arg::Height], Amount(0), |_| Some(GL_MAX_RENDERBUFFER_SIZE)),
    (MULTISAMPLED, &[Arg::Samples], Amount(0), |it| sample_limit(it.call.uint(Arg::InternalFormat)?, it.call.family() == F::RenderbufferStorage)),
    (&[F::ActiveTexture], &[Arg::Texture], Index(GL_TEXTURE0), |_| Some(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS)),
    (&[F::ClientActiveTexture], &[Arg::Texture], Index(GL_TEXTURE0), |_| Some(GL_MAX_TEXTURE_COORDS)),
    (&[F::BindSampler, F::BindTextureUnit], &[Arg::Unit], Index(0), |_| Some(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS)),
    (&[F::BindImageTexture], &[Arg::Unit], Index(0), |_| Some(GL_MAX_IMAGE_UNITS)),
    (PER_ATTRIBUTE, &[Arg::Index, Arg::Attribindex], Index(0), |_| Some(GL_MAX_VERTEX_ATTRIBS)),
    (&[F::VertexAttribPointer, F::BindVertexBuffer], &[Arg::Stride], Amount(0), |_| Some(GL_MAX_VERTEX_ATTRIB_STRIDE)),
    (&[F::VertexAttribFormat], &[Arg::Relativeoffset], Amount(0), |_| Some(GL_MAX_VERTEX_ATTRIB_RELATIVE_OFFSET)),
    (&[F::BindVertexBuffer], &[Arg::BindingIndex], Index(0), |_| Some(GL_MAX_VERTEX_ATTRIB_BINDINGS)),
    (INDEXED_BINDS, &[Arg::Index], Index(0), |it| Some(buffer_limits(it)?[0])),
    (&[F::BindBufferRange], &[Arg::Offset], Multiple, |it| Some(buffer_limits(it)?[1])),
    (&[F::TexBufferRange], &[Arg::Offset], Multiple, |_| Some(GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT)),
    (&[F::UniformBlockBinding], &[Arg::UniformBlockBinding], Index(0), |_| Some(GL_MAX_UNIFORM_BUFFER_BINDINGS)),
    (&[F::DrawBuffers], &[Arg::N], Amount(0), |_| Some(GL_MAX_DRAW_BUFFERS)),
    (&[F::FramebufferTexture, F::FramebufferRenderbuffer], &[Arg::Attachment], Index(GL_COLOR_ATTACHMENT0), |it| {
        crate::state::is_colour_attachment(it.call.uint(Arg::Attachment)?).then_some(GL_MAX_COLOR_ATTACHMENTS)
    }),
    (&[F::Enable], &[Arg::Cap], Index(GL_CLIP_DISTANCE0), |it| (it.call.uint(Arg::Cap)? >> 8 == GL_CLIP_DISTANCE0 >> 8).then_some(GL_MAX_CLIP_DISTANCES)),
    (PER_VIEWPORT, &[Arg::Index], Index(0), |_| Some(GL_MAX_VIEWPORTS)),
    (&[F::PatchParameter], &[Arg::Value], Amount(0), |_| Some(GL_MAX_PATCH_VERTICES)),
    (&[F::TransformFeedbackVaryings], &[Arg::Count], Amount(0), |it| {
        (it.call.uint(Arg::BufferMode)? == GL_SEPARATE_ATTRIBS).then_some(GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS)
    }),
    (&[F::DispatchCompute], &[Arg::NumGroupsX], Amount(0), |_| Some(GL_MAX_COMPUTE_WORK_GROUP_COUNT)),
    (&[F::DispatchCompute], &[Arg::NumGroupsY], Amount(1), |_| Some(GL_MAX_COMPUTE_WORK_GROUP_COUNT)),
    (&[F::DispatchCompute], &[Arg::NumGroupsZ], Amount(2), |_| Some(GL_MAX_COMPUTE_WORK_GROUP_COUNT)),
    (&[F::LineWidth], &[Arg::Width], Amount(1), |_| Some(GL_ALIASED_LINE_WIDTH_RANGE)),
];

fn texture_kind(success: &Success) -> Option<u32> {
    success.call.uint(Arg::Target).or_else(|| Some(success.texture_of(&success.call)?.target)).map(texture_target_of)
}

/// The limit on the width, height or depth of a kind of texture.
pub fn side_limit(kind: u32, side: usize) -> Option<u32> {
    Some(match (kind, side) {
        (GL_TEXTURE_1D_ARRAY, 1)
        | (GL_TEXTURE_2D_ARRAY | GL_TEXTURE_2D_MULTISAMPLE_ARRAY | GL_TEXTURE_CUBE_MAP_ARRAY, 2) => {
            GL_MAX_ARRAY_TEXTURE_LAYERS
        }
        (GL_TEXTURE_3D, _) => GL_MAX_3D_TEXTURE_SIZE,
        (GL_TEXTURE_RECTANGLE, _) => GL_MAX_RECTANGLE_TEXTURE_SIZE,
        (GL_TEXTURE_CUBE_MAP | GL_TEXTURE_CUBE_MAP_ARRAY, _) => GL_MAX_CUBE_MAP_TEXTURE_SIZE,
        // A proxy only asks.
        _ if name(kind).known()?.contains("PROXY") => return None,
        _ => GL_MAX_TEXTURE_SIZE,
    })
}

pub fn sample_limit(format: u32, is_renderbuffer: bool) -> Option<u32> {
    Some(match Format::of(format)? {
        format if format.is_integer() => GL_MAX_INTEGER_SAMPLES,
        _ if is_renderbuffer => GL_MAX_SAMPLES,
        format if format.is_colour() => GL_MAX_COLOR_TEXTURE_SAMPLES,
        _ => GL_MAX_DEPTH_TEXTURE_SAMPLES,
    })
}

/// The number of binding points, and the alignment of an offset.
fn buffer_limits(success: &Success) -> Option<[u32; 2]> {
    Some(match success.call.uint(Arg::Target)? {
        GL_UNIFORM_BUFFER => [GL_MAX_UNIFORM_BUFFER_BINDINGS, GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT],
        GL_SHADER_STORAGE_BUFFER => [GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT],
        GL_ATOMIC_COUNTER_BUFFER => [GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS, GL_NONE],
        _ => return None,
    })
}

fn of_call(success: &Success, target: &Target) -> Option<Diagnosis> {
    let call = &success.call;
    let found = ROWS.iter().filter(|row| row.0.contains(&call.family())).filter_map(|&(_, args, bound, limit)| {
        let (at, limit, value) = (call.position(args)?, limit(success)?, call.float(args)?);
        let given = format!("`{}` is {} in {}", call.function.params[at].name, call.show(at), call.name());
        match bound {
            Amount(index) => passed(target, (limit, index), value, given),
            Index(first) => {
                let count = value - f64::from(first) + 1.0;
                passed(target, (limit, 0), count, format!("{given}, which needs {count} of them"))
            }
            Multiple => misaligned(target, limit, value as i64, given),
        }
    });
    found.min_by_key(|it| it.severity == Some(Severity::Note))
}

fn passed(target: &Target, (name, index): (u32, usize), needed: f64, given: String) -> Option<Diagnosis> {
    let (spelt, limit) = target.limit(name).filter(|it| needed > it.1.promised(index) as f64)?;
    let (promised, usual) = (limit.promised(index), limit.in_effect(index));
    let given = if name == GL_MAX_INTEGER_SAMPLES { given + " for an integer format" } else { given };
    let can_ask = target.profile.offers_enum(name);
    let (severity, help) = match name {
        _ if needed <= usual as f64 => (Severity::Note, format!("to be sure, ask for {spelt}")),
        GL_ALIASED_LINE_WIDTH_RANGE => {
            (Severity::Warning, "draw wide lines as triangles: these would come out thin".into())
        }
        GL_MAX_INTEGER_SAMPLES if usual <= 1 => {
            (Severity::Error, "draw integers to a buffer that is not multisampled".into())
        }
        _ if can_ask => (Severity::Error, format!("ask for {spelt} with glGetIntegerv, and keep to it")),
        _ => (Severity::Error, format!("keep it at {usual} or less")),
    };
    let diagnosis = Diagnosis::new(
        format!("{given}, but {}", target.allows_only(promised))
            + &if can_ask { format!(" ({spelt})") } else { String::new() },
    )
    .note_if(limit.usual.map(|_| format!("devices usually have {usual} or more")))
    .severity(severity)
    .help(help);
    Some(input_topic(spelt).into_iter().fold(diagnosis, Diagnosis::about))
}

/// What a finding that names a limit on attributes or samplers is about. A shader with too many leads to a call for each.
pub fn input_topic(words: &str) -> Option<Subject> {
    let kind = ["VERTEX_ATTRIBS", "TEXTURE_IMAGE_UNITS"].iter().position(|it| words.contains(it))?;
    Some(Subject::Topic("target inputs", kind as u64))
}

fn misaligned(target: &Target, name: u32, offset: i64, given: String) -> Option<Diagnosis> {
    let (spelt, limit) = target.limit(name)?;
    let alignment = Some(limit.in_effect(0)).filter(|&it| it > 0 && offset % it != 0)?;
    let verb = if target.is_specification { "may need" } else { "needs" };
    Some(
        Diagnosis::new(format!("{given}, but {target} {verb} a multiple of {alignment} ({spelt})"))
            .help(format!("ask for {spelt} with glGetIntegerv, and round each offset up to a multiple of it")),
    )
}

/// The limits on what only a draw brings together.
fn of_draw(draw: &Draw, target: &Target) -> Vec<Diagnosis> {
    let mut found = Vec::new();
    for sampled in draw.textures() {
        let (texture, unit) = (sampled.texture, sampled.unit);
        if sampled.uniform.is_none() {
            let given = format!("fixed-function texturing uses unit {unit}, which needs {} of them", unit + 1);
            found.extend(
                passed(target, (GL_MAX_TEXTURE_UNITS, 0), f64::from(unit + 1), given)
                    .map(|it| it.related(sampled.bound_at(), "bound here")),
            );
        } else if let Some(texels) = sampled.image().filter(|_| texture.target == GL_TEXTURE_BUFFER).map(|it| it.width)
        {
            let diagnosis = passed(
                target,
                (GL_MAX_TEXTURE_BUFFER_SIZE, 0),
                texels.into(),
                format!("{texture} has {texels} texels"),
            );
            found.extend(
                diagnosis.map(|it| it.caused_by(texture.image_made_at(texture.target, 0), "given its buffer here")),
            );
        }
    }
    let stacks = [
        ("projection", GL_PROJECTION_STACK_DEPTH, GL_MAX_PROJECTION_STACK_DEPTH),
        ("modelview", GL_MODELVIEW_STACK_DEPTH, GL_MAX_MODELVIEW_STACK_DEPTH),
    ];
    let pushed = draw.history.last(F::PushMatrix);
    for (stack, state, limit) in stacks.into_iter().filter(|_| pushed.is_some()) {
        let depth = draw.int(state).unwrap_or(0);
        let diagnosis = passed(target, (limit, 0), depth.into(), format!("the {stack} stack is {depth} matrices deep"));
        found.extend(diagnosis.map(|it| it.related(pushed, "the last push")));
    }
    found
}
