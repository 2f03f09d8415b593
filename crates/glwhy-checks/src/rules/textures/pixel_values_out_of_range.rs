use super::pixels_unlike_format::{colour_upload, floats, is_absurd};
use crate::rules::prelude::*;
use crate::state::channel_count;

rule! {
    /// An upload's numbers do not survive in a texture that holds values from 0 to 1.
    ///
    /// `GL_RGBA` and `GL_RGBA8` are normalised, whatever the `type` of the data. Floats are clamped to that range.
    /// Integers are divided by the largest value of their type, so 255 in a `GL_UNSIGNED_INT` is black, and a
    /// `GL_BYTE` above 127 is negative and becomes 0.
    ///
    /// ## Fix
    /// To keep floats as they are, use an internal format such as `GL_RGBA32F`. For colours from 0 to 255, use an array
    /// of bytes and `GL_UNSIGNED_BYTE`.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLfloat heights[4] = {12.5f, 40, 75, 20};
    ///  texture_2d(2, 2);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_RED, 2, 2, 0, GL_RED, GL_FLOAT, heights);
    /// +glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, 2, 2, 0, GL_RED, GL_FLOAT, heights);
    /// ```
    /// > the data holds floats from 12.5 to 75, but the internal format GL_RED clamps them to between 0 and 1
    ///
    /// ```diff core33
    ///  GLubyte orange[4] = {255, 128, 0, 255};
    ///  texture_2d(1, 1);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_BYTE, orange);
    /// +glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, orange);
    /// ```
    /// > `type` is GL_BYTE, which is signed, so bytes above 127 are negative and become 0 in GL_RGBA8
    "pixel-values-out-of-range": Warning,
    OnSuccess(&[Family::TexImage, Family::TexSubImage], check),
}

fn check(success: &Success) -> Option<Diagnosis> {
    let kind =
        success.call.uint(Arg::Type).filter(|&it| matches!(it, GL_FLOAT | GL_BYTE | GL_INT | GL_UNSIGNED_INT))?;
    // A scale and bias may bring the values into range.
    let (transfer, format, bytes) =
        colour_upload(success).filter(|_| success.history.last(Family::PixelTransfer).is_none())?;
    let (message, help) = match kind {
        GL_FLOAT => {
            let values = floats(&bytes);
            let lost = values.iter().filter(|value| !(-0.25..=1.5).contains(*value)).count();
            if lost * 4 < values.len().max(1) || values.iter().any(|&value| is_absurd(value)) {
                return None;
            }
            let (least, most) =
                values.iter().fold((f32::MAX, f32::MIN), |(least, most), &it| (least.min(it), most.max(it)));
            // A formula may overshoot and leave the clamp to GL. Data on another scale does not, and nor do normals.
            let are_directions = channel_count(transfer.format)? >= 3 && least >= -1.0 && most <= 1.0;
            if most < 4.0 && least > -4.0 && !are_directions {
                return None;
            }
            (
                format!(
                    "the data holds floats from {least} to {most}, \
                     but the internal format {format} clamps them to between 0 and 1"
                ),
                "use a floating-point internal format, such as GL_RGBA32F, or scale the data",
            )
        }
        GL_BYTE if bytes.iter().filter(|&&byte| byte > 127).count() * 8 > bytes.len() => (
            format!("`type` is GL_BYTE, which is signed, so bytes above 127 are negative and become 0 in {format}"),
            "pass GL_UNSIGNED_BYTE",
        ),
        GL_BYTE => return None,
        _ => {
            let words = bytes.as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word));
            let most = words.max().filter(|most| (1..0x1_0000).contains(most))?;
            (
                format!(
                    "`type` is {}, whose whole range maps to 1 in {format}, so values up to {most} all become 0",
                    name(kind)
                ),
                "use bytes and GL_UNSIGNED_BYTE for colours, or an integer format such as GL_R32UI for numbers",
            )
        }
    };
    Some(Diagnosis::new(message).help(help))
}
