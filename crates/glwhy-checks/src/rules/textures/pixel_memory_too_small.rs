use super::pixels_past_buffer::explain_size;
use crate::rules::prelude::*;
use crate::state::{Transfer, channel_count};

rule! {
    /// The memory behind a pointer is too small for the pixels that GL reads from it or writes to it.
    ///
    /// GL cannot know how large the memory is, so it runs past the end, and the program may crash inside the driver.
    /// The usual causes are an image with fewer channels than `format` says, and rows that GL pads to 4 bytes. glwhy
    /// looks before the call. It can tell when the end is not mapped, and, with glibc, when the pointer is the start of
    /// a `malloc` block that has just the size of the same image in a smaller layout.
    ///
    /// ## Fix
    /// Pass the `format` and `type` that the data has, and set the alignment to 1 for rows with no padding.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLubyte *pixels = calloc(6 * 6, 3), *spare = calloc(1, 4096);
    ///  texture_2d(4, 4);
    ///  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 6, 6, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    /// +glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 6, 6, 0, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    /// ```
    /// > glTexImage2D reads 144 bytes, but its pointer is to a block of about 108, the size for 3 bytes a pixel
    ///
    /// ```diff core33
    ///  GLuint pixels[16] = {0};
    ///  texture_2d(4, 4);
    /// +buffer(GL_PIXEL_UNPACK_BUFFER, sizeof pixels, pixels);
    ///  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    /// ```
    /// > glTexSubImage2D is given NULL for its pixels, and no buffer is bound to GL_PIXEL_UNPACK_BUFFER
    "pixel-memory-too-small": Error,
    BeforeCall(FAMILIES, check),
}

const FAMILIES: &[Family] = &[
    Family::TexImage,
    Family::TexSubImage,
    Family::DrawPixels,
    Family::ReadPixels,
    Family::GetTexImage,
    Family::GetTexSubImage,
];

/// No system maps memory below this address.
const FIRST_ADDRESS: u64 = 0x1_0000;
const PAGE: u64 = 4096;
/// In a header of glibc's: the block has a mapping of its own.
const IS_MAPPED: u64 = 2;

fn check(view: &View, call: &Call) -> Option<Diagnosis> {
    let transfer = view.transfer_of(call).filter(|it| it.buffer.is_none() && it.layout.tight_bytes() > 0)?;
    let (function, address, needed) = (call.name(), transfer.address, transfer.layout.extent());
    // A call that GL refuses touches no memory.
    let most = u64::from(view.uint(GL_MAX_TEXTURE_SIZE)?);
    let is_refused = transfer.layout.width.max(transfer.layout.height) > most
        || call.int(Arg::BufSize).is_some_and(|size| i128::from(size) < needed.into());
    if is_refused || (address == 0 && call.family() == Family::TexImage) {
        return None;
    }
    if address < FIRST_ADDRESS {
        let (target, shown) = (transfer.direction.buffer, call.show(call.position([Arg::Pixels, Arg::Data])?));
        return Some(
            Diagnosis::new(format!(
                "{function} is given {shown} for its pixels, and no buffer is bound to {}",
                name(target)
            ))
            .related(view.history.set(Setting::Buffer(target)), "the last binding there")
            .help("check that the image was loaded or the memory allocated; an offset needs its buffer bound"),
        );
    }
    let shortage = small_block(view, &transfer).or_else(|| {
        let room = mapped_length(view, address, needed)?;
        Some(if room == 0 { "its pointer is not valid".to_owned() } else { format!("the memory ends after {room}") })
    })?;
    let message = format!("{function} {} {needed} bytes, but {shortage}", transfer.direction.verb);
    let alignment = name(transfer.direction.alignment);
    Some(explain_size(Diagnosis::new(message), &transfer).about(Subject::Topic("pixel data", address)).help(format!(
        "pass the size, `format` and `type` that the memory has; for unpadded rows set {alignment} to 1"
    )))
}

/// How many bytes can be read, if that is fewer than `needed`.
fn mapped_length(view: &View, address: u64, needed: u64) -> Option<u64> {
    let is_readable =
        |offset: u64| view.driver.memory(address.saturating_add(offset), 1).is_none_or(|it| !it.is_empty());
    if is_readable(needed - 1) {
        return None;
    }
    let mut starts = std::iter::once(0).chain((PAGE - address % PAGE..needed).step_by(PAGE as usize));
    starts.find(|&offset| !is_readable(offset))
}

/// The word before `address`.
fn header(view: &View, address: u64) -> Option<u64> {
    Some(u64::from_ne_bytes(view.driver.memory(address.checked_sub(8)?, 8)?.try_into().ok()?))
}

/// Whether blocks follow each other from `address` on, as in glibc's heap: each header leads to the next, or to the
/// heap's end at a page boundary. Words on a stack or inside a struct do not.
fn blocks_follow(view: &View, mut address: u64) -> Option<()> {
    for _ in 0..8 {
        let size = header(view, address).filter(|word| word & (8 | IS_MAPPED) == 0 && *word >= 32)? & !7;
        address = address.checked_add(size)?;
        header(view, address - 16)?;
        if address % PAGE == 16 {
            break;
        }
    }
    Some(())
}

/// glibc keeps the size of a block in the word before it. That word may be anything else, so it counts only if it is
/// just what this image would need in a smaller layout.
fn small_block(view: &View, transfer: &Transfer) -> Option<String> {
    if !cfg!(all(target_env = "gnu", target_os = "linux", target_pointer_width = "64"))
        || !transfer.address.is_multiple_of(16)
    {
        return None;
    }
    let word = header(view, transfer.address)?;
    let (chunk, is_mapped) = (word & !7, word & IS_MAPPED != 0);
    let (overhead, unit) = if is_mapped { (16, PAGE) } else { (8, 16) };
    let is_live = || match is_mapped {
        true => transfer.address % PAGE == 16 && chunk % PAGE == 0 && header(view, transfer.address - 8) == Some(0),
        false => {
            let next = transfer.address + chunk;
            chunk % 16 == 0 && header(view, next).is_some_and(|it| it & 1 == 1) && blocks_follow(view, next).is_some()
        }
    };
    let layout = &transfer.layout;
    if chunk < 32 || chunk - overhead >= layout.extent() {
        return None;
    }
    let pixels = layout.width.checked_mul(layout.rows())?;
    let one_channel = layout.pixel_bytes / channel_count(transfer.format)?;
    let sizes = [layout.pixel_bytes, 3 * one_channel, 2 * one_channel, one_channel, 4, 3, 1];
    let is_its_size = |each: &u64| {
        let asked = pixels.saturating_mul(*each);
        *each > 0 && asked <= chunk - overhead && chunk - overhead - asked < unit + 16
    };
    let each = sizes.into_iter().find(is_its_size).filter(|_| is_live())?;
    let layout = if each == layout.pixel_bytes {
        "rows with no gaps".to_owned()
    } else {
        format!("{} a pixel", counted(each, "byte"))
    };
    Some(format!("its pointer is to a block of about {}, the size for {layout}", pixels * each))
}
