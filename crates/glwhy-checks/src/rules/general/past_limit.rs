use crate::rules::bounds::*;
use crate::rules::prelude::*;
use Family as F;

rule! {
    /// An index, count or size is past a limit of the driver.
    ///
    /// Each driver has a fixed number of attributes, units, binding points and so on, which `glGetIntegerv` tells.
    /// Indices count from 0, so the last one is the limit minus 1.
    ///
    /// ## Fix
    /// Stay below the limit. An index of 4294967295 is a -1: look for a lookup that found nothing.
    ///
    /// ## Example
    /// ```diff core33
    /// -glColorMaski(99, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    /// +glColorMaski(0, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    /// ```
    /// > `index` is 99 in glColorMaski, but it must be less than GL_MAX_DRAW_BUFFERS, which is 8
    ///
    /// ```diff compat21
    /// -glEnable(GL_LIGHT0 + 8);
    /// +glEnable(GL_LIGHT0 + 7);
    /// ```
    /// > `cap` is GL_LIGHT0 + 8 in glEnable, but GL_MAX_LIGHTS is 8
    "past-limit": Error,
    OnFailure(&[], &[GL_INVALID_VALUE, GL_INVALID_OPERATION], |failure| explain(failure, ROWS)),
    OnFailure(TAKE_NUMBERED_ENUM, &[GL_INVALID_ENUM], numbered_enum),
}

const PER_DRAW_BUFFER: &[Family] =
    &[F::ColorMaski, F::BlendFunci, F::BlendFuncSeparatei, F::BlendEquationi, F::BlendEquationSeparatei];
#[rustfmt::skip]
const PER_VIEWPORT: &[Family] = &[
    F::ViewportIndexedf, F::ViewportIndexedfv, F::ScissorIndexed, F::ScissorIndexedv, F::DepthRangeIndexed,
    F::ViewportArrayv, F::ScissorArrayv, F::DepthRangeArrayv,
];
const PER_ATTRIBUTE: &[Family] = &[F::BindAttribLocation, F::GetVertexArrayIndexediv, F::GetVertexArrayIndexed64iv];
const PER_FEEDBACK_BUFFER: &[Family] = &[F::GetTransformFeedbacki_v, F::GetTransformFeedbacki64_v];
const PER_STREAM: &[Family] = &[F::BeginQuery, F::EndQuery, F::GetQueryIndexediv, F::DrawTransformFeedback];
const PER_OUTPUT: &[Family] = &[F::BindFragDataLocation, F::BindFragDataLocationIndexed];

/// How many there are of some pieces of indexed state.
const fn indexed(limit: u32, is_state: fn(u32) -> bool) -> Row {
    argument(&[F::Enablei, F::Disablei, F::IsEnabledi, F::GetIndexed], &[Arg::Index], Below(limit))
        .when(Arg::Target, is_state)
}

rows! {
    argument(PER_DRAW_BUFFER, &[Arg::Index, Arg::Buf], Below(GL_MAX_DRAW_BUFFERS)),
    argument(PER_VIEWPORT, &[Arg::Index, Arg::First], Numbers("viewport", GL_MAX_VIEWPORTS)),
    argument(PER_ATTRIBUTE, &[Arg::Index], Below(GL_MAX_VERTEX_ATTRIBS)),
    argument(PER_FEEDBACK_BUFFER, &[Arg::Index], Below(GL_MAX_TRANSFORM_FEEDBACK_BUFFERS)),
    argument(PER_STREAM, &[Arg::Index, Arg::Stream], Below(GL_MAX_VERTEX_STREAMS)),
    argument(&[F::BindFragDataLocationIndexed], &[Arg::ColorNumber], Below(GL_MAX_DUAL_SOURCE_DRAW_BUFFERS))
        .when(Arg::Index, |it| it == 1),
    argument(PER_OUTPUT, &[Arg::Color, Arg::ColorNumber], Below(GL_MAX_DRAW_BUFFERS)),
    argument(&[F::UniformBlockBinding], &[Arg::UniformBlockBinding], Below(GL_MAX_UNIFORM_BUFFER_BINDINGS)),
    argument(&[F::ShaderStorageBlockBinding], &[Arg::StorageBlockBinding], Below(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS)),
    argument(&[F::GetStringi], &[Arg::Index], Below(GL_NUM_EXTENSIONS)).when(Arg::Name, |it| it == GL_EXTENSIONS),
    argument(&[F::GetMultisamplefv], &[Arg::Index], Below(GL_SAMPLES)),
    argument(&[F::SampleMaski], &[Arg::MaskNumber], Below(GL_MAX_SAMPLE_MASK_WORDS)),
    argument(&[F::TransformFeedbackVaryings], &[Arg::Count], AtMost(GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS))
        .when(Arg::BufferMode, |it| it == GL_SEPARATE_ATTRIBS),
    argument(&[F::PixelMap], &[Arg::Mapsize], AtMost(GL_MAX_PIXEL_MAP_TABLE)),
    argument(&[F::Map1f, F::Map1d, F::Map2f, F::Map2d], &[Arg::Order, Arg::Uorder], AtMost(GL_MAX_EVAL_ORDER)),
    argument(&[F::Map2f, F::Map2d], &[Arg::Vorder], AtMost(GL_MAX_EVAL_ORDER)),
    setting(&[F::FramebufferParameter], &[GL_FRAMEBUFFER_DEFAULT_WIDTH], AtMost(GL_MAX_FRAMEBUFFER_WIDTH)),
    setting(&[F::FramebufferParameter], &[GL_FRAMEBUFFER_DEFAULT_HEIGHT], AtMost(GL_MAX_FRAMEBUFFER_HEIGHT)),
    setting(&[F::FramebufferParameter], &[GL_FRAMEBUFFER_DEFAULT_LAYERS], AtMost(GL_MAX_FRAMEBUFFER_LAYERS)),
    setting(&[F::FramebufferParameter], &[GL_FRAMEBUFFER_DEFAULT_SAMPLES], AtMost(GL_MAX_FRAMEBUFFER_SAMPLES)),
    indexed(GL_MAX_DRAW_BUFFERS, |it| {
        matches!(it, GL_BLEND | GL_COLOR_WRITEMASK | GL_BLEND_DST_RGB..=GL_BLEND_SRC_ALPHA)
            || matches!(it, GL_BLEND_EQUATION_RGB | GL_BLEND_EQUATION_ALPHA)
    }),
    indexed(GL_MAX_VIEWPORTS, |it| matches!(it, GL_SCISSOR_TEST | GL_SCISSOR_BOX | GL_VIEWPORT | GL_DEPTH_RANGE)),
    indexed(GL_MAX_UNIFORM_BUFFER_BINDINGS, |it| matches!(it, GL_UNIFORM_BUFFER_BINDING..=GL_UNIFORM_BUFFER_SIZE)),
    indexed(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, |it| {
        matches!(it, GL_SHADER_STORAGE_BUFFER_BINDING..=GL_SHADER_STORAGE_BUFFER_SIZE)
    }),
    indexed(GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS, |it| {
        matches!(it, GL_ATOMIC_COUNTER_BUFFER_BINDING..=GL_ATOMIC_COUNTER_BUFFER_SIZE)
    }),
    indexed(GL_MAX_TRANSFORM_FEEDBACK_BUFFERS, |it| {
        matches!(it, GL_TRANSFORM_FEEDBACK_BUFFER_START | GL_TRANSFORM_FEEDBACK_BUFFER_SIZE)
            || it == GL_TRANSFORM_FEEDBACK_BUFFER_BINDING
    }),
    indexed(GL_MAX_VERTEX_ATTRIB_BINDINGS, |it| {
        matches!(it, GL_VERTEX_BINDING_DIVISOR..=GL_VERTEX_BINDING_STRIDE | GL_VERTEX_BINDING_BUFFER)
    }),
    indexed(GL_MAX_IMAGE_UNITS, |it| {
        matches!(it, GL_IMAGE_BINDING_NAME..=GL_IMAGE_BINDING_ACCESS | GL_IMAGE_BINDING_FORMAT)
    }),
    indexed(GL_MAX_SAMPLE_MASK_WORDS, |it| it == GL_SAMPLE_MASK_VALUE),
}

const TAKE_NUMBERED_ENUM: &[Family] =
    &[F::Enable, F::Disable, F::IsEnabled, F::Light, F::GetLight, F::ClipPlane, F::GetClipPlane];
/// How far from the first of a series a value is still taken to be one of it.
const REACH: u32 = 0x100;

/// Enumerants that are counted on from a first one.
fn numbered_enum(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let series = [(GL_LIGHT0, GL_MAX_LIGHTS), (GL_CLIP_DISTANCE0, GL_MAX_CLIP_DISTANCES)];
    series.into_iter().find_map(|(first, limit_name)| {
        let number = (call.int_at(0) as u32).checked_sub(first).filter(|&number| number < REACH)?;
        let limit = failure.uint(limit_name).filter(|&limit| number >= limit)?;
        let given = format!("`{}` is {} + {number} in {}", call.params()[0].name, name(first), call.name());
        let diagnosis = Diagnosis::new(format!("{given}, but {} is {limit}", name(limit_name)));
        Some(diagnosis.help(format!("the last one is {} + {}", name(first), limit.saturating_sub(1))))
    })
}
