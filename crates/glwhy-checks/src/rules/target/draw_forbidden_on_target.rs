use super::lack::{forbidden, odd_size_topic, topic};
use crate::Target;
use crate::rules::framebuffers::outputs::{is_rasterised, live_draw_buffers, outputs};
use crate::rules::prelude::*;
use crate::rules::queries::feedback::{self, Phase};
use crate::state::{Number, needs_mipmaps};
use glwhy_target::Restriction::{self, *};

rule! {
    /// A draw breaks one of the target's own restrictions.
    ///
    /// WebGL skips such a draw with an error, often where OpenGL ES would have drawn it well. In OpenGL ES 2.0 and WebGL
    /// 1, a texture of an odd size that repeats or has mipmaps reads as black. `glwhy info --target` lists a target's
    /// restrictions.
    ///
    /// ## Fix
    /// Follow the finding's advice. It works on every other platform too.
    ///
    /// ## Example
    /// ```diff es20 webgl1
    ///  use_textured();
    ///  triangle();
    ///  texture_2d(48, 48);
    /// +glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    /// +glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > texture 1 is 48 x 48, not a power of two, and its GL_TEXTURE_WRAP_S is GL_REPEAT, which WebGL 1 does not allow
    "draw-forbidden-on-target": Error,
    OnTargetDraw(check),
}

/// What a draw does, where that breaks the restriction. The message is completed.
type Test = fn(&Draw) -> Option<Diagnosis>;

#[rustfmt::skip]
const ROWS: &[(Restriction, Test, &str)] = &[
    (NoDefaultVertexArray, default_vertex_array, "make one with glGenVertexArrays, and bind it first"),
    (NoClientArrays, client_arrays, "put the data in a buffer with glBufferData, and pass an offset in place of the pointer"),
    (NoOddSizedRepeatsOrMipmaps, odd_size, "use GL_CLAMP_TO_EDGE and a filter without mipmaps, or scale the picture to powers of two"),
    (NoUnequalAttachments, unequal_attachments, "give all attachments one size"),
    (NoSeparateDepthAndStencil, separate_stencil, "use one GL_DEPTH24_STENCIL8 image for both"),
    (NoTwoSidedStencilValues, two_sided_stencil, "draw the front faces and the back faces in two passes"),
    (NoFeedbackLoops, feedback_loop, "sample a copy, or draw to a framebuffer that lacks this attachment"),
    (NoShortUniformBuffers, short_uniform_buffer, "size the range by GL_UNIFORM_BLOCK_DATA_SIZE, which includes the padding at the end"),
    (NoUnwrittenDrawBuffers, unwritten_draw_buffer, "set that entry of glDrawBuffers to GL_NONE for this draw"),
    (NoConvertedAttributes, converted_attribute, "give an integer input data of its own signedness, with glVertexAttribIPointer or glVertexAttribI4*"),
    (NoLargestIndex, largest_index, "use a wider index type, or one vertex fewer"),
    (NoCaptureToBoundBuffers, capture_to_bound_buffer, "unbind it from the other target before the draw"),
    (NoIndexedCapture, indexed_capture, "capture with glDrawArrays, or pause the transform feedback"),
    (NoFloatBlending, float_blending, "blend into 16-bit floats, or test for GL_EXT_float_blend"),
];

fn check(draw: &Draw, target: &Target) -> Vec<Diagnosis> {
    let rows = ROWS.iter().filter(|row| target.has(row.0) && draw.decoded().is_some());
    rows.filter_map(|&(restriction, test, help)| Some(forbidden(test(draw)?, target, restriction, help))).collect()
}

fn default_vertex_array(draw: &Draw) -> Option<Diagnosis> {
    // In a core context, this driver refuses it too.
    (draw.vertex_array() == 0 && !draw.profile().is_core())
        .then(|| Diagnosis::new("the draw has no vertex array object").about(topic("target draw", "no vertex array")))
}

fn client_arrays(draw: &Draw) -> Option<Diagnosis> {
    let of_vertices = draw.enabled_attributes().into_iter().find(|it| it.buffer == 0).map(|attribute| {
        let read = draw.attributes().iter().find(|it| it.fixed.is_none() && it.index == attribute.index);
        let diagnosis = match read {
            Some(read) => {
                Diagnosis::new(format!("{read} is a client array: it reads the program's memory and no buffer"))
            }
            None => {
                Diagnosis::new(format!("{attribute}, though the shader does not read it, is enabled with no buffer"))
                    .help(format!("call glDisableVertexAttribArray({})", attribute.index))
            }
        };
        diagnosis.caused_by(draw.described_by(&attribute).or(draw.switched_by(&attribute)), "set up here")
    });
    of_vertices.or_else(|| {
        draw.decoded()?.indices.filter(|it| it.buffer == 0)?;
        Some(Diagnosis::new("the indices are a client array: they lie in the program's memory and in no buffer"))
    })
}

fn odd_size(draw: &Draw) -> Option<Diagnosis> {
    draw.textures().iter().find_map(|sampled| {
        let (texture, image) = (sampled.texture, sampled.image().filter(|it| !it.is_empty() && !it.is_power_of_two())?);
        let is_allowed = |parameter, value| match parameter {
            GL_TEXTURE_MIN_FILTER => !needs_mipmaps(value),
            _ => value == GL_CLAMP_TO_EDGE,
        };
        let (parameter, value) =
            [GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_MIN_FILTER].into_iter().find_map(|parameter| {
                Some((parameter, sampled.parameter(parameter).filter(|&it| !is_allowed(parameter, it))?))
            })?;
        let (size, set_at) = (image.size(), sampled.parameter_set_at(parameter));
        Some(
            Diagnosis::new(format!(
                "{texture} is {size}, not a power of two, and its {} is {}",
                name(parameter),
                name(value)
            ))
            .note(format!("{} would read black", sampled.reader()))
            .note_if(set_at.is_none().then(|| format!("{} is the default", name(value))))
            .caused_by(texture.image_made_at(texture.first_face(), 0), "its size was chosen here")
            .related(set_at, format!("{} set here", name(parameter)))
            .about(odd_size_topic(texture.name)),
        )
    })
}

fn unequal_attachments(draw: &Draw) -> Option<Diagnosis> {
    let all = draw.framebuffer().all_attached();
    let (first, size) =
        (all.first()?, |it: &crate::state::Attached| format!("{} x {}", it.image.width, it.image.height));
    let other = all.iter().find(|it| size(it) != size(first))?;
    Some(
        Diagnosis::new(format!(
            "the attachments differ in size: {first} is {}, and {other} is {}",
            size(first),
            size(other)
        ))
        .caused_by(other.allocated_at, "this one got its size here")
        .related(first.allocated_at, "and the first here")
        .related(other.attached_at, "attached here"),
    )
}

fn separate_stencil(draw: &Draw) -> Option<Diagnosis> {
    let [depth, stencil] = [GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT].map(|point| draw.framebuffer().attached(point));
    let (depth, stencil) = depth.zip(stencil).filter(|(depth, stencil)| depth.title != stencil.title)?;
    Some(
        Diagnosis::new(format!("depth and stencil are two images, {} and {}", depth.title, stencil.title))
            .caused_by(stencil.attached_at, "the stencil buffer was attached here")
            .related(depth.attached_at, "and the depth buffer here"),
    )
}

fn two_sided_stencil(draw: &Draw) -> Option<Diagnosis> {
    let bits = draw.is_enabled(GL_STENCIL_TEST).then(|| draw.framebuffer().stencil_bits())??;
    let largest = (1_u32 << bits.min(16)) - 1;
    let pairs = [
        ("reference", GL_STENCIL_REF, GL_STENCIL_BACK_REF),
        ("comparison mask", GL_STENCIL_VALUE_MASK, GL_STENCIL_BACK_VALUE_MASK),
        ("write mask", GL_STENCIL_WRITEMASK, GL_STENCIL_BACK_WRITEMASK),
    ];
    let values = |(what, front, back)| Some((what, draw.uint(front)? & largest, draw.uint(back)? & largest));
    let (what, front, back) = pairs.into_iter().filter_map(values).find(|it| it.1 != it.2)?;
    let set_at =
        draw.history.last(if what == "write mask" { Family::StencilMaskSeparate } else { Family::StencilFuncSeparate });
    Some(
        Diagnosis::new(format!("the stencil {what} is {front} for front faces and {back} for back faces"))
            .caused_by(set_at, "set here"),
    )
}

fn feedback_loop(draw: &Draw) -> Option<Diagnosis> {
    let framebuffer = draw.framebuffer();
    framebuffer.all_attached().into_iter().filter(|it| it.attachment.kind == ObjectKind::Texture).find_map(|attached| {
        let sampled = draw.textures().iter().find(|it| it.texture.name == attached.attachment.name)?;
        let (base, max) = sampled.texture.level_range();
        let last = if sampled.parameter(GL_TEXTURE_MIN_FILTER).is_some_and(needs_mipmaps) { max } else { base };
        (base..=last).contains(&attached.attachment.level).then(|| {
            Diagnosis::new(format!("{} samples {attached} of {framebuffer}, a feedback loop", sampled.reader()))
                .caused_by(sampled.bound_at(), "bound here")
                .related(attached.attached_at, "attached here")
        })
    })
}

fn short_uniform_buffer(draw: &Draw) -> Option<Diagnosis> {
    draw.program()?.blocks().filter(|it| it.target == GL_UNIFORM_BUFFER).find_map(|block| {
        let Some(range) = block.range() else {
            return Some(Diagnosis::new(format!(
                "{block} is active, and binding point {} has no buffer",
                block.binding
            )));
        };
        (range.size() < block.size).then(|| {
            Diagnosis::new(format!(
                "{block} takes {} bytes, and its range of {} has only {}",
                block.size,
                range.buffer,
                range.size()
            ))
            .caused_by(range.bound_by, "bound here")
            .related(range.buffer.allocated(), "allocated here")
        })
    })
}

fn unwritten_draw_buffer(draw: &Draw) -> Option<Diagnosis> {
    let (framebuffer, outputs) = (draw.framebuffer(), outputs(draw).filter(|_| is_rasterised(draw))?);
    let mut unwritten =
        live_draw_buffers(draw).into_iter().filter(|it| outputs.iter().all(|output| output.location != it.0));
    let (index, attached) = unwritten.find_map(|(index, point)| Some((index, framebuffer.attached(point)?)))?;
    Some(
        Diagnosis::new(format!("{attached} is draw buffer {index}, and the fragment shader has no output for it"))
            .related(framebuffer.draw_buffers_set_at(), "the draw buffers were chosen here"),
    )
}

fn converted_attribute(draw: &Draw) -> Option<Diagnosis> {
    draw.attributes().iter().find_map(|attribute| {
        let input = attribute.input_type().filter(|it| matches!(it.number, Number::Int | Number::Uint))?;
        let constant = draw.history.set(Setting::ConstantAttribute(attribute.index));
        let (given, set_at) = match (attribute.enabled, attribute.component_type) {
            (true, GL_BYTE | GL_SHORT | GL_INT) if attribute.integer => (Number::Int, draw.described_by(attribute)),
            (true, _) if attribute.integer => (Number::Uint, draw.described_by(attribute)),
            // Floats from an array are a mistake everywhere, which has its own rule.
            (true, _) => return None,
            (false, _) => match constant.map_or("", |it| it.func.name()) {
                name if !name.contains("AttribI") => (Number::Float, constant),
                name => (if name.contains("ui") { Number::Uint } else { Number::Int }, constant),
            },
        };
        let data = match given {
            Number::Int => "signed integers",
            Number::Uint => "unsigned integers",
            _ => "floats, since no array is enabled for it",
        };
        (given != input.number).then(|| {
            Diagnosis::new(format!("{attribute} is {}, and is given {data}", input.with_article()))
                .caused_by(set_at, "set up here")
        })
    })
}

fn largest_index(draw: &Draw) -> Option<Diagnosis> {
    let source = draw.decoded()?.indices.filter(|&it| draw.restart_index(it).is_none())?;
    let largest = source.max_value();
    let reach = draw.reaches().iter().find(|it| it.highest - it.batch.first == i64::from(largest))?;
    // A program that is written for this target relies on the restart, and has no such vertex.
    draw.fetches().iter().all(|it| it.attribute.end_of(reach.highest as u64) <= it.size).then(|| {
        Diagnosis::new(format!("the draw uses vertex {largest}, the largest {} index", name(source.index_type)))
    })
}

fn float_blending(draw: &Draw) -> Option<Diagnosis> {
    let is_blended = |index| draw.indexed(GL_BLEND, index).map_or(draw.is_enabled(GL_BLEND), |it| it != 0);
    live_draw_buffers(draw).into_iter().find_map(|(index, point)| {
        let attached = draw.framebuffer().attached(point)?;
        let format = attached
            .image
            .format()
            .filter(|it| matches!(it.value, GL_R32F | GL_RG32F | GL_RGBA32F) && is_blended(index))?;
        Some(
            Diagnosis::new(format!("the draw blends into {attached}, of {format}"))
                .caused_by(attached.allocated_at, "its format was chosen here"),
        )
    })
}

fn indexed_capture(draw: &Draw) -> Option<Diagnosis> {
    draw.decoded()?.indices.filter(|_| feedback::phase(draw) == Phase::Running)?;
    let begun = feedback::begin(draw);
    Some(
        Diagnosis::new(format!("{} draws with indices during transform feedback", draw.call.name()))
            .related(begun, "begun here"),
    )
}

fn capture_to_bound_buffer(draw: &Draw) -> Option<Diagnosis> {
    if feedback::phase(draw) != Phase::Running {
        return None;
    }
    let bound = (0..4).filter_map(|at| draw.indexed(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, at));
    let captured: Vec<_> = bound.filter(|&it| it != 0).map(|it| it as u32).collect();
    let others = [
        GL_ARRAY_BUFFER,
        GL_UNIFORM_BUFFER,
        GL_COPY_READ_BUFFER,
        GL_COPY_WRITE_BUFFER,
        GL_PIXEL_PACK_BUFFER,
        GL_PIXEL_UNPACK_BUFFER,
    ];
    others.into_iter().find_map(|other| {
        let buffer = draw.bound_buffer(other).filter(|it| captured.contains(&it.name))?;
        Some(
            Diagnosis::new(format!("transform feedback writes {buffer} while it is also bound to {}", name(other)))
                .caused_by(draw.history.set(Setting::Buffer(other)), "bound there here"),
        )
    })
}
