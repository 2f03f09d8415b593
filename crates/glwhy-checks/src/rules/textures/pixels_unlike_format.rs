use super::rows::distance;
use crate::rules::prelude::*;
use crate::state::{Encoding, Format, Transfer, channel_count};

rule! {
    /// The bytes of an upload are not laid out as its `format` and `type` say.
    ///
    /// GL takes the call's word for what the memory holds. An RGB image uploaded as `GL_RGBA`, or the reverse, comes
    /// out as grey stripes; floats taken for bytes, or bytes for floats, as noise. glwhy looks at a sample of the data
    /// for the period at which it repeats, and for what its numbers look like.
    ///
    /// ## Fix
    /// Take the number of channels from the image loader, or ask it for four. Give the `type` of the array.
    ///
    /// ## Example
    /// ```diff core33
    ///  static GLubyte pixels[8 * 8 * 4];
    ///  for (int i = 0; i < 8 * 8; i++) memcpy(pixels + 3 * i, (GLubyte[]){200, 100, i}, 3);
    ///  texture_2d(8, 8);
    /// -glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    /// +glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 8, 8, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    /// ```
    /// > `format` is GL_RGBA, which has 4 channels, but the data repeats every 3 bytes, as GL_RGB pixels do
    ///
    /// ```diff core33
    ///  GLfloat pixels[4 * 4][4];
    ///  for (int i = 0; i < 4 * 4; i++) memcpy(pixels[i], (GLfloat[]){0.8f, 0.4f, 0.1f, 1.0f}, 16);
    ///  texture_2d(4, 4);
    /// -glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    /// +glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_FLOAT, pixels);
    /// ```
    /// > `type` is GL_UNSIGNED_BYTE, but the data holds floats: it starts 0.8, 0.4, 0.1, 1
    "pixels-unlike-format": Warning,
    OnSuccess(&[Family::TexImage, Family::TexSubImage], check),
}

/// How much of an upload is looked at.
const SAMPLE_BYTES: u64 = 4096;

/// An upload from memory into a texture of normalised colours, with that format and the start of the data.
pub(super) fn colour_upload<'a>(success: &Success<'a>) -> Option<(Transfer<'a>, Format, Vec<u8>)> {
    let call = &success.call;
    let transfer = success.transfer_of(call).filter(|it| it.is_in_memory() && it.layout.skipped == [0; 3])?;
    let stored = || Some(super::arguments::existing(success, call)?.1.internal_format);
    let format = Format::of(call.uint(Arg::InternalFormat).or_else(stored)?)?;
    // In ES an unsized format takes its encoding from the type.
    let follows_type = success.profile().is_es() && transfer.pixel_type != GL_UNSIGNED_BYTE;
    let layout = transfer.layout;
    let unbroken = if layout.stride() == layout.row_bytes() { layout.tight_bytes() } else { layout.row_bytes() };
    let is_plain = format.is_colour() && format.encoding == Encoding::Unorm && !follows_type;
    let bytes = is_plain.then(|| transfer.bytes(unbroken.min(SAMPLE_BYTES))).flatten()?;
    Some((transfer, format, bytes))
}

pub(super) fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|word| f32::from_ne_bytes(*word)).collect()
}

/// Whether no colour would be written so.
pub(super) fn is_absurd(value: f32) -> bool {
    value != 0.0 && !(1e-20..1e20).contains(&value.abs())
}

fn check(success: &Success) -> Option<Diagnosis> {
    let (transfer, _, bytes) = colour_upload(success)?;
    let channels = channel_count(transfer.format)? as usize;
    // Data with smaller pixels than were said ends early.
    let (message, help) = match transfer.pixel_type {
        GL_UNSIGNED_BYTE => {
            floats_as_bytes(&bytes, channels).or_else(|| period(&bytes[..bytes.len() / 4 * 3], &transfer))?
        }
        GL_FLOAT => bytes_as_floats(&bytes[..bytes.len() / 4])?,
        _ => return None,
    };
    Some(Diagnosis::new(message).help(help).about(Subject::Topic("pixel data", transfer.address)))
}

fn period(bytes: &[u8], transfer: &Transfer) -> Option<(String, String)> {
    let (said, seen, meant) = match transfer.format {
        _ if bytes.len() < 36 => return None,
        GL_RGBA => (4, 3, GL_RGB),
        GL_BGRA => (4, 3, GL_BGR),
        GL_RGB => (3, 4, GL_RGBA),
        GL_BGR => (3, 4, GL_BGRA),
        _ => return None,
    };
    let change = |step: usize| distance(bytes, &bytes[step..]);
    let (format, meant) = (name(transfer.format), name(meant));
    (change(seen) * 3.0 + 4.0 < change(said).min(change(1))).then(|| {
        let seen = format!("the data repeats every {seen} bytes, as {meant} pixels do");
        (format!("`format` is {format}, which has {said} channels, but {seen}"), format!("pass {meant} as `format`"))
    })
}

fn floats_as_bytes(bytes: &[u8], channels: usize) -> Option<(String, String)> {
    let values = floats(bytes);
    let is_colour = |value: &f32| *value == 0.0 || (0.001..=1.0).contains(value);
    // Floats are packed into RGBA bytes on purpose too, but then every fourth is not an opaque alpha.
    let has_shape = match channels {
        4 => values.len() >= 4 && values.as_chunks::<4>().0.iter().all(|pixel| pixel[3] == 1.0),
        _ => values.len() >= 3 && values.iter().any(|&value| value != 0.0),
    };
    let is_varied = values.iter().any(|value| *value != values[0]);
    // A small, even grey is 0x3F3F3F3F, so a round number must be among them.
    let has_round = values.iter().any(|value| *value != 0.0 && value.to_bits() & 0xFFFF == 0);
    (has_shape && is_varied && has_round && values.iter().all(is_colour)).then(|| {
        let start: Vec<String> = values.iter().take(4).map(f32::to_string).collect();
        let message = format!("`type` is GL_UNSIGNED_BYTE, but the data holds floats: it starts {}", start.join(", "));
        (message, "pass GL_FLOAT as `type`".to_owned())
    })
}

fn bytes_as_floats(bytes: &[u8]) -> Option<(String, String)> {
    let values = floats(bytes);
    let absurd: Vec<f32> = values.iter().copied().filter(|&value| is_absurd(value)).collect();
    (values.len() >= 4 && absurd.len() * 3 > values.len()).then(|| {
        let message = format!(
            "`type` is GL_FLOAT, but the data does not hold floats: it reads as values such as {:e}",
            absurd[0]
        );
        (message, "pass the type of the array, such as GL_UNSIGNED_BYTE".to_owned())
    })
}
