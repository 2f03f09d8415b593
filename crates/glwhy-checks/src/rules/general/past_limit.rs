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
    OnFailure(&[], &[GL_INVALID_VALUE, GL_INVALID_OPERATION], check),
    OnFailure(&[], &[GL_INVALID_ENUM], numbered_enum),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bound {
    Below,
    AtMost,
    /// `first` and `count` together.
    Span,
}

/// Each family's parameters that have a limit.
fn limits(call: &Call) -> Vec<(&'static str, Bound, u32)> {
    use Bound::*;
    let target = call.uint("target");
    let per_target = match target {
        Some(GL_UNIFORM_BUFFER) => GL_MAX_UNIFORM_BUFFER_BINDINGS,
        Some(GL_SHADER_STORAGE_BUFFER) => GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS,
        Some(GL_ATOMIC_COUNTER_BUFFER) => GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS,
        _ => GL_MAX_TRANSFORM_FEEDBACK_BUFFERS,
    };
    let binding = ("bindingindex", Below, GL_MAX_VERTEX_ATTRIB_BINDINGS);
    let attribute = ("index|attribindex", Below, GL_MAX_VERTEX_ATTRIBS);
    let stride = ("stride", AtMost, GL_MAX_VERTEX_ATTRIB_STRIDE);
    match call.family() {
        F::VertexAttrib
        | F::VertexAttribDivisor
        | F::EnableVertexAttribArray
        | F::DisableVertexAttribArray
        | F::GetVertexAttrib
        | F::GetVertexAttribPointerv
        | F::BindAttribLocation
        | F::GetVertexArrayIndexediv
        | F::GetVertexArrayIndexed64iv => vec![attribute],
        F::VertexAttribPointer => vec![attribute, stride],
        F::VertexAttribFormat => vec![attribute, ("relativeoffset", AtMost, GL_MAX_VERTEX_ATTRIB_RELATIVE_OFFSET)],
        F::VertexAttribBinding | F::VertexBindingDivisor | F::BindVertexBuffer => vec![attribute, binding, stride],
        F::BindVertexBuffers => vec![("first", Span, GL_MAX_VERTEX_ATTRIB_BINDINGS)],
        F::BindBufferBase
        | F::BindBufferRange
        | F::TransformFeedbackBufferBase
        | F::TransformFeedbackBufferRange
        | F::GetTransformFeedbacki_v
        | F::GetTransformFeedbacki64_v => vec![("index", Below, per_target)],
        F::BindBuffersBase | F::BindBuffersRange => vec![("first", Span, per_target)],
        F::BindSampler | F::BindTextureUnit => vec![("unit", Below, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS)],
        F::BindSamplers | F::BindTextures => vec![("first", Span, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS)],
        F::BindImageTexture => vec![("unit", Below, GL_MAX_IMAGE_UNITS)],
        F::BindImageTextures => vec![("first", Span, GL_MAX_IMAGE_UNITS)],
        F::UniformBlockBinding => vec![("uniformBlockBinding", Below, GL_MAX_UNIFORM_BUFFER_BINDINGS)],
        F::ShaderStorageBlockBinding => vec![("storageBlockBinding", Below, GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS)],
        F::ColorMaski | F::BlendFunci | F::BlendFuncSeparatei | F::BlendEquationi | F::BlendEquationSeparatei => {
            vec![("index|buf", Below, GL_MAX_DRAW_BUFFERS)]
        }
        F::BindFragDataLocationIndexed if call.uint("index") == Some(1) => {
            vec![("colorNumber", Below, GL_MAX_DUAL_SOURCE_DRAW_BUFFERS)]
        }
        F::BindFragDataLocation | F::BindFragDataLocationIndexed | F::ClearBuffer => {
            vec![("color|colorNumber|drawbuffer", Below, GL_MAX_DRAW_BUFFERS)]
        }
        F::DrawBuffers => vec![("n", AtMost, GL_MAX_DRAW_BUFFERS)],
        F::ViewportIndexedf | F::ViewportIndexedfv | F::ScissorIndexed | F::ScissorIndexedv | F::DepthRangeIndexed => {
            vec![("index", Below, GL_MAX_VIEWPORTS)]
        }
        F::ViewportArrayv | F::ScissorArrayv | F::DepthRangeArrayv => vec![("first", Span, GL_MAX_VIEWPORTS)],
        F::Enablei | F::Disablei | F::IsEnabledi | F::GetIndexed => {
            target.and_then(indexed_limit).map(|limit| ("index", Below, limit)).into_iter().collect()
        }
        F::GetStringi if call.uint("name") == Some(GL_EXTENSIONS) => vec![("index", Below, GL_NUM_EXTENSIONS)],
        F::GetMultisamplefv => vec![("index", Below, GL_SAMPLES)],
        F::SampleMaski => vec![("maskNumber", Below, GL_MAX_SAMPLE_MASK_WORDS)],
        F::PatchParameter => vec![("value", AtMost, GL_MAX_PATCH_VERTICES)],
        F::BeginQuery | F::EndQuery | F::GetQueryIndexediv | F::DrawTransformFeedback => {
            vec![("index|stream", Below, GL_MAX_VERTEX_STREAMS)]
        }
        F::TransformFeedbackVaryings if call.uint("bufferMode") == Some(GL_SEPARATE_ATTRIBS) => {
            vec![("count", AtMost, GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS)]
        }
        F::FramebufferParameter => match call.uint("pname") {
            Some(GL_FRAMEBUFFER_DEFAULT_WIDTH) => vec![("param", AtMost, GL_MAX_FRAMEBUFFER_WIDTH)],
            Some(GL_FRAMEBUFFER_DEFAULT_HEIGHT) => vec![("param", AtMost, GL_MAX_FRAMEBUFFER_HEIGHT)],
            Some(GL_FRAMEBUFFER_DEFAULT_LAYERS) => vec![("param", AtMost, GL_MAX_FRAMEBUFFER_LAYERS)],
            Some(GL_FRAMEBUFFER_DEFAULT_SAMPLES) => vec![("param", AtMost, GL_MAX_FRAMEBUFFER_SAMPLES)],
            _ => Vec::new(),
        },
        F::PixelMap => vec![("mapsize", AtMost, GL_MAX_PIXEL_MAP_TABLE)],
        F::Map1f | F::Map1d | F::Map2f | F::Map2d => {
            vec![("order|uorder", AtMost, GL_MAX_EVAL_ORDER), ("vorder", AtMost, GL_MAX_EVAL_ORDER)]
        }
        _ => Vec::new(),
    }
}

/// How many there are of a piece of indexed state.
fn indexed_limit(state: u32) -> Option<u32> {
    Some(match state {
        GL_BLEND
        | GL_COLOR_WRITEMASK
        | GL_BLEND_DST_RGB..=GL_BLEND_SRC_ALPHA
        | GL_BLEND_EQUATION_RGB
        | GL_BLEND_EQUATION_ALPHA => GL_MAX_DRAW_BUFFERS,
        GL_SCISSOR_TEST | GL_SCISSOR_BOX | GL_VIEWPORT | GL_DEPTH_RANGE => GL_MAX_VIEWPORTS,
        GL_UNIFORM_BUFFER_BINDING..=GL_UNIFORM_BUFFER_SIZE => GL_MAX_UNIFORM_BUFFER_BINDINGS,
        GL_SHADER_STORAGE_BUFFER_BINDING..=GL_SHADER_STORAGE_BUFFER_SIZE => GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS,
        GL_ATOMIC_COUNTER_BUFFER_BINDING..=GL_ATOMIC_COUNTER_BUFFER_SIZE => GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS,
        GL_TRANSFORM_FEEDBACK_BUFFER_BINDING
        | GL_TRANSFORM_FEEDBACK_BUFFER_START
        | GL_TRANSFORM_FEEDBACK_BUFFER_SIZE => GL_MAX_TRANSFORM_FEEDBACK_BUFFERS,
        GL_VERTEX_BINDING_DIVISOR..=GL_VERTEX_BINDING_STRIDE | GL_VERTEX_BINDING_BUFFER => {
            GL_MAX_VERTEX_ATTRIB_BINDINGS
        }
        GL_IMAGE_BINDING_NAME..=GL_IMAGE_BINDING_ACCESS | GL_IMAGE_BINDING_FORMAT => GL_MAX_IMAGE_UNITS,
        GL_SAMPLE_MASK_VALUE => GL_MAX_SAMPLE_MASK_WORDS,
        _ => return None,
    })
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    limits(call).into_iter().find_map(|(names, bound, limit_name)| {
        let at = call.position(names).filter(|&at| call.params()[at].kind != Kind::Pointer)?;
        let (param, value) = (call.function.params[at].name, call.int_at(at));
        // Before it had a limit of its own, there was one feedback buffer for each separate attribute.
        let limit_name = match failure.int(limit_name) {
            None if limit_name == GL_MAX_TRANSFORM_FEEDBACK_BUFFERS => GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS,
            _ => limit_name,
        };
        let limit = i64::from(failure.int(limit_name)?);
        let (subject, value, relation, is_past) = match bound {
            Bound::Below => (format!("`{param}`"), value, "less than", value >= limit),
            Bound::AtMost => (format!("`{param}`"), value, "at most", value > limit),
            Bound::Span => {
                let end = value + call.int("count")?;
                (format!("`{param}` + `count`"), end, "at most", end > limit)
            }
        };
        is_past.then(|| {
            let rule = format!("it must be {relation} {}, which is {limit}", name(limit_name));
            Diagnosis::new(format!("{subject} is {value} in {}, but {rule}", call.name()))
                .note_if((value == i64::from(u32::MAX)).then_some("4294967295 is -1 as an unsigned number"))
                .help(format!("keep {subject} {relation} {limit}"))
        })
    })
}

/// Enumerants that are counted on from a first one, and how far from it a value is still taken to be one of them.
fn numbered_enum(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let series: &[(u32, u32, u32)] = match call.family() {
        F::Enable | F::Disable | F::IsEnabled | F::Light | F::GetLight | F::ClipPlane | F::GetClipPlane => {
            &[(GL_LIGHT0, GL_MAX_LIGHTS, 0x100), (GL_CLIP_DISTANCE0, GL_MAX_CLIP_DISTANCES, 0x100)]
        }
        F::ActiveTexture => &[(GL_TEXTURE0, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, 0x400)],
        F::ClientActiveTexture => &[(GL_TEXTURE0, GL_MAX_TEXTURE_COORDS, 0x400)],
        _ => return None,
    };
    series.iter().find_map(|&(first, limit_name, reach)| {
        let number = (call.int_at(0) as u32).checked_sub(first).filter(|&number| number < reach)?;
        let limit = failure.uint(limit_name).filter(|&limit| number >= limit)?;
        let given = format!("`{}` is {} + {number} in {}", call.params()[0].name, name(first), call.name());
        let diagnosis = Diagnosis::new(format!("{given}, but {} is {limit}", name(limit_name)));
        Some(diagnosis.help(format!("the last one is {} + {}", name(first), limit.saturating_sub(1))))
    })
}
