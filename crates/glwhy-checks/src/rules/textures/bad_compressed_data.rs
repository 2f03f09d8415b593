use super::arguments::{REFUSED, existing, requested};
use crate::rules::prelude::*;
use crate::state::Format;

rule! {
    /// Compressed pixels do not agree with their format's blocks, or with the texture.
    ///
    /// A compressed image is made of whole blocks, most often of 4 x 4 pixels, so even a 1 x 1 mipmap takes a block.
    /// `imageSize` must be exact, and an update must start and end at the edges of blocks.
    ///
    /// ## Fix
    /// Round up: `((width + 3) / 4) * ((height + 3) / 4) * bytes_per_block`.
    ///
    /// ## Example
    /// ```diff es30
    ///  char blocks[16] = {0};
    ///  texture_2d(4, 4);
    /// -glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA8_ETC2_EAC, 2, 2, 0, 2 * 2, blocks);
    /// +glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA8_ETC2_EAC, 2, 2, 0, 16, blocks);
    /// ```
    /// > `imageSize` is 4, but 2 x 2 pixels of GL_COMPRESSED_RGBA8_ETC2_EAC take 16 bytes
    ///
    /// ```diff core33
    ///  char blocks[32] = {0};
    ///  texture_2d(8, 8);
    ///  glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RED_RGTC1, 8, 8, 0, 32, blocks);
    /// -glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 2, 0, 4, 4, GL_COMPRESSED_RED_RGTC1, 8, blocks);
    /// +glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 4, 0, 4, 4, GL_COMPRESSED_RED_RGTC1, 8, blocks);
    /// ```
    /// > `xoffset` is 2, but texture 1 is compressed in blocks of 4 x 4 pixels, and only whole blocks can change
    "bad-compressed-data": Error,
    OnFailure(&[Family::CompressedTexImage, Family::CompressedTexSubImage], &[GL_INVALID_VALUE], size),
    OnFailure(&[Family::CompressedTexSubImage, Family::GetCompressedTexImage], REFUSED, format),
    OnFailure(&[Family::CompressedTexSubImage, Family::TexSubImage, Family::CopyTexSubImage], REFUSED, alignment),
}

fn size(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (format, image) = (Format::of(call.uint([Arg::InternalFormat, Arg::Format])?)?, requested(call)?);
    let (block, given) = (format.block?, u64::try_from(call.int(Arg::ImageSize)?).ok()?);
    let across = u64::from(image.width.div_ceil(block.width)) * u64::from(image.height.div_ceil(block.height));
    let blocks = across.checked_mul(image.depth.into())?;
    let needed = blocks.checked_mul(block.bytes.into()).filter(|&needed| needed != given)?;
    let (count, each) = (counted(blocks, "block"), block.bytes);
    Some(
        Diagnosis::new(format!("`imageSize` is {given}, but {} pixels of {format} take {needed} bytes", image.size()))
            .note(format!("that is {count} of {} x {} pixels, at {each} bytes each", block.width, block.height))
            .help("round each side up to whole blocks, and check that the data has this format"),
    )
}

fn format(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (texture, image, made) = existing(failure, call)?;
    let own = image.format()?;
    let message = match call.uint(Arg::Format) {
        _ if own.block.is_none() => format!("{} needs a compressed texture, but {texture} is {own}", call.name()),
        Some(given) if given != own.value => format!("`format` is {}, but {texture} is {own}", name(given)),
        _ => return None,
    };
    Some(
        Diagnosis::new(message)
            .related(made, format!("made as {own} here"))
            .help("allocate the texture in the compressed format of the data"),
    )
}

fn alignment(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (texture, image, made) = existing(failure, call)?;
    let block = image.format()?.block?;
    let axes =
        [(Arg::Xoffset, Arg::Width, block.width, image.width), (Arg::Yoffset, Arg::Height, block.height, image.height)];
    let (argument, value) = axes.into_iter().find_map(|(axis, side, unit, whole)| {
        let (offset, length) = (call.int(axis)?, call.int(side)?);
        let is_cut = length % i64::from(unit) != 0 && offset + length != i64::from(whole);
        (offset % i64::from(unit) != 0).then_some((axis, offset)).or(is_cut.then_some((side, length)))
    })?;
    let argument = call.spelling(argument);
    let blocks = format!("blocks of {} x {} pixels", block.width, block.height);
    Some(
        Diagnosis::new(format!(
            "`{argument}` is {value}, but {texture} is compressed in {blocks}, and only whole blocks can change"
        ))
        .related(made, format!("made as {} here", name(image.internal_format)))
        .help("move the region's edges to the edges of blocks"),
    )
}
