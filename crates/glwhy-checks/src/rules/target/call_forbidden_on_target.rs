use super::lack::{forbidden, odd_size_topic, topic};
use crate::Target;
use crate::rules::framebuffers::clear_format_mismatch;
use crate::rules::prelude::*;
use crate::state::PixelType;
use Family as F;
use glwhy_target::Restriction::{self, *};

rule! {
    /// A call breaks one of the target's own restrictions.
    ///
    /// macOS refuses wide lines in a core context. WebGL refuses several things that OpenGL ES allows, so that it can
    /// run on Direct3D and check each access. `glwhy info --target` lists a target's restrictions.
    ///
    /// ## Fix
    /// Follow the finding's advice. It works on every other platform too.
    ///
    /// ## Example
    /// ```diff core33 macos
    /// -glLineWidth(3.0f);
    /// +glLineWidth(1.0f);
    /// ```
    /// > the line width is 3, which macOS's 4.1 core context refuses
    "call-forbidden-on-target": Error,
    OnTargetCall(|family| ROWS.iter().any(|row| row.1.contains(&family)), check),
}

/// What a call does, where that breaks the restriction. The message is completed.
type Test = fn(&Success) -> Option<Diagnosis>;

const TEXTURE_CALLS: &[Family] = &[F::TexImage, F::CompressedTexImage, F::CopyTexImage, F::TexParameter];
const BUFFER_BINDS: &[Family] = &[F::BindBuffer, F::BindBufferBase, F::BindBufferRange];

#[rustfmt::skip]
const ROWS: &[(Restriction, &[Family], Test, &str)] = &[
    (NoWideLines, &[F::LineWidth], wide_line, "keep the width at 1, and draw wide lines as triangles"),
    (NoReversedDepthRange, &[F::DepthRange], reversed_range, "reverse the depth in the projection matrix"),
    (NoMixedBlendConstants, &[F::BlendFunc, F::BlendFuncSeparate], mixed_constants, "put the alpha in the constant colour too, and use only that"),
    (NoSharedIndexBuffers, BUFFER_BINDS, shared_buffer, "give the indices a buffer of their own, and bind it only to GL_ELEMENT_ARRAY_BUFFER"),
    (NoUnalignedOffsets, &[F::VertexAttribPointer, F::DrawElements], unaligned, "pad the data, so that each value starts at a multiple of its size"),
    (NoDefaultTextures, TEXTURE_CALLS, default_texture, "make a texture with glGenTextures, and bind it first"),
    (NoBlockingWaits, &[F::ClientWaitSync], blocking_wait, "pass a timeout of 0, and ask again in a later frame"),
    (NoUngeneratedNames, &[F::BindBuffer, F::BindTexture, F::BindFramebuffer, F::BindRenderbuffer], ungenerated_name, "get the name from glGen*"),
    (NoConvertedClears, &[F::Clear, F::ClearBuffer], |it| Some(clear_format_mismatch::mismatch(it)?.0), ""),
    (NoOverlappingRows, &[F::TexImage, F::TexSubImage, F::ReadPixels], overlapping_rows, "set the row length to the width of the whole picture"),
    (NoResultsInSameFrame, &[F::GetQueryObject], early_result, "read it in a later frame, once GL_QUERY_RESULT_AVAILABLE is true"),
    (NoOddSizedRepeatsOrMipmaps, &[F::GenerateMipmap, F::TexImage], odd_mipmaps, "scale the picture to powers of two, or do without mipmaps"),
];

fn check(success: &Success, target: &Target) -> Option<Diagnosis> {
    let rows = ROWS.iter().filter(|row| target.has(row.0) && row.1.contains(&success.call.family()));
    rows.into_iter()
        .find_map(|&(restriction, _, test, help)| Some(forbidden(test(success)?, target, restriction, help)))
}

fn wide_line(success: &Success) -> Option<Diagnosis> {
    let width = success.call.float(Arg::Width).filter(|&it| it > 1.0)?;
    Some(Diagnosis::new(format!("the line width is {}", width as f32)))
}

fn reversed_range(success: &Success) -> Option<Diagnosis> {
    let [near, far] = [0, 1].map(|at| success.call.float_at(at) as f32);
    (near > far).then(|| Diagnosis::new(format!("the depth range runs from {near} down to {far}")))
}

fn mixed_constants(success: &Success) -> Option<Diagnosis> {
    let factors = [0, 1].map(|at| success.call.int_at(at) as u32);
    let colour = factors.into_iter().find(|it| matches!(*it, GL_CONSTANT_COLOR | GL_ONE_MINUS_CONSTANT_COLOR))?;
    let alpha = factors.into_iter().find(|it| matches!(*it, GL_CONSTANT_ALPHA | GL_ONE_MINUS_CONSTANT_ALPHA))?;
    Some(Diagnosis::new(format!("the blend function has both {} and {}", name(colour), name(alpha))))
}

fn shared_buffer(success: &Success) -> Option<Diagnosis> {
    let (buffer, now) =
        (success.call.object(ObjectKind::Buffer).filter(|&it| it != 0)?, success.call.uint(Arg::Target)?);
    let object = success.object(ObjectKind::Buffer, buffer).filter(|it| it.deleted.is_none() && it.target != 0)?;
    let is_for_copies = matches!(now, GL_COPY_READ_BUFFER | GL_COPY_WRITE_BUFFER);
    ((object.target == GL_ELEMENT_ARRAY_BUFFER) != (now == GL_ELEMENT_ARRAY_BUFFER) && !is_for_copies).then(|| {
        let (title, first) = (success.title(ObjectKind::Buffer, buffer), name(object.target));
        Diagnosis::new(format!("{title} was first bound to {first}, and is now bound to {}", name(now)))
            .caused_by(object.born.as_ref(), "first bound here")
    })
}

fn unaligned(success: &Success) -> Option<Diagnosis> {
    let (call, ty) = (&success.call, success.call.uint(Arg::Type)?);
    let size = PixelType::of(ty).map_or(4, |it| it.bytes);
    let numbers =
        [("offset", call.pointer([Arg::Pointer, Arg::Indices])), ("stride", call.uint(Arg::Stride).map(u64::from))];
    let (what, bytes) =
        numbers.into_iter().find_map(|(what, bytes)| Some((what, bytes.filter(|it| it % size != 0)?)))?;
    Some(Diagnosis::new(format!("the {what} is {bytes} bytes, not a multiple of the {size} that a {} takes", name(ty))))
}

fn default_texture(success: &Success) -> Option<Diagnosis> {
    success.texture_of(&success.call).filter(|it| it.name == 0)?;
    Some(Diagnosis::new(format!("{} acts on texture 0", success.call.name())).about(topic("target call", "texture 0")))
}

fn blocking_wait(success: &Success) -> Option<Diagnosis> {
    let timeout = success.call.int(Arg::Timeout).filter(|&it| it != 0)? as u64;
    Some(Diagnosis::new(format!("{} has a timeout of {timeout} ns", success.call.name())))
}

fn ungenerated_name(success: &Success) -> Option<Diagnosis> {
    let kinds = [ObjectKind::Buffer, ObjectKind::Texture, ObjectKind::Framebuffer, ObjectKind::Renderbuffer];
    let (kind, name) =
        kinds.into_iter().find_map(|kind| Some((kind, success.call.object(kind).filter(|&it| it != 0)?)))?;
    (success.history.is_complete && success.object(kind, name).is_none())
        .then(|| Diagnosis::new(format!("{kind} {name} is bound, though its name was never generated")))
}

fn overlapping_rows(success: &Success) -> Option<Diagnosis> {
    let (call, is_read) = (&success.call, success.call.family() == F::ReadPixels);
    let names =
        if is_read { [GL_PACK_SKIP_PIXELS, GL_PACK_ROW_LENGTH] } else { [GL_UNPACK_SKIP_PIXELS, GL_UNPACK_ROW_LENGTH] };
    let (skip, length, width) = (success.int(names[0])?, success.int(names[1])?, call.int(Arg::Width)?);
    let has_pixels = call.pointer(Arg::Pixels) != Some(0) || success.bound_buffer(GL_PIXEL_UNPACK_BUFFER).is_some();
    (has_pixels && i64::from(skip) + width > if length == 0 { width } else { length.into() }).then(|| {
        Diagnosis::new(format!(
            "{} is {skip} and the width is {width}, but {} is {length}",
            name(names[0]),
            name(names[1])
        ))
    })
}

fn early_result(success: &Success) -> Option<Diagnosis> {
    let (call, history) = (&success.call, success.history);
    let begun = history
        .last(F::BeginQuery)
        .filter(|it| it.frame == history.frame && it.call().uint(Arg::Id) == call.uint(Arg::Id))?;
    let was_asked = history.last(F::GetQueryObject).is_some_and(|it| it.is_after(begun));
    (call.uint(Arg::Pname) == Some(GL_QUERY_RESULT) && !was_asked).then(|| {
        Diagnosis::new("the program waits for a query's result in the frame that made it").related(begun, "begun here")
    })
}

fn odd_mipmaps(success: &Success) -> Option<Diagnosis> {
    let (call, texture) = (&success.call, success.texture_of(&success.call)?);
    let base = texture.image(texture.first_face(), 0).filter(|it| !it.is_empty() && !it.is_power_of_two())?;
    let made = texture.image_made_at(texture.first_face(), 0);
    (call.uint(Arg::Level) != Some(0)).then(|| {
        Diagnosis::new(format!("{texture} gets mipmaps, though its size, {}, is not a power of two", base.size()))
            .caused_by(made, "its size was chosen here")
            .about(odd_size_topic(texture.name))
    })
}
