use super::arguments::{REGION_CALLS, existing, requested};
use crate::rules::prelude::*;
use crate::state::Image;

rule! {
    /// A rectangle or box does not lie inside the texture.
    ///
    /// GL does not clip it: nothing is copied at all. Each mipmap level is half the size of the one before.
    ///
    /// ## Fix
    /// Keep offset plus size within the level's size. If the picture has grown, allocate the texture again.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint tile[8 * 8] = {0};
    ///  texture_2d(16, 16);
    /// -glTexSubImage2D(GL_TEXTURE_2D, 0, 12, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, tile);
    /// +glTexSubImage2D(GL_TEXTURE_2D, 0, 8, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, tile);
    /// ```
    /// > the region does not fit in texture 1: xoffset 12 + width 8 = 20, but the width of level 0 is 16
    "region-outside-texture": Error,
    OnFailure(REGION_CALLS, &[GL_INVALID_VALUE, GL_INVALID_OPERATION], check),
}

/// Says how a box at `offsets`, which `names` names, sticks out of `image`.
pub(super) fn overhang(call: &Call, corner: [Arg; 3], size: Image, image: Image, level: u32) -> Option<String> {
    let (names, offsets) = (corner.map(|axis| call.spelling(axis)), corner.map(|axis| call.int(axis).unwrap_or(0)));
    let sides =
        [("width", size.width, image.width), ("height", size.height, image.height), ("depth", size.depth, image.depth)];
    sides.into_iter().zip(names.into_iter().zip(offsets)).find_map(|((side, length, room), (axis, offset))| {
        let end = offset + i64::from(length);
        match offset {
            ..0 => Some(format!("{axis} is {offset}, which lies outside it")),
            _ => (end > room.into()).then(|| {
                format!("{axis} {offset} + {side} {length} = {end}, but the {side} of level {level} is {room}")
            }),
        }
    })
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    const CORNER: [Arg; 3] = [Arg::Xoffset, Arg::Yoffset, Arg::Zoffset];
    let call = &failure.call;
    let (texture, image, made) = existing(failure, call)?;
    let level = call.uint(Arg::Level)?;
    let room = Image { depth: if texture.target == GL_TEXTURE_CUBE_MAP { 6 } else { image.depth }, ..image };
    let overhang = overhang(call, CORNER, requested(call)?, room, level)?;
    Some(
        Diagnosis::new(format!("the region does not fit in {texture}: {overhang}"))
            .related(made, format!("level {level} was given its size, {}, here", image.size()))
            .about(Subject::Storage(ObjectKind::Texture, texture.name))
            .help("keep the region inside the image, or allocate a larger texture"),
    )
}
