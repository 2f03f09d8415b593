use super::arguments::TRANSFERS;
use crate::rules::prelude::*;
use crate::state::{Direction, PixelType, Transfer};

rule! {
    /// A transfer of pixels does not fit in its pixel buffer, or in the `bufSize` that is given.
    ///
    /// Its size comes from the width, height, `format` and `type`, and from the `glPixelStore*` settings: by default
    /// each row is padded to a multiple of 4 bytes. An offset must be a multiple of the size of `type`.
    ///
    /// ## Fix
    /// Make the buffer as large as the finding says, or set the alignment to 1 for rows that have no padding.
    ///
    /// ## Example
    /// ```diff core33
    ///  buffer(GL_PIXEL_PACK_BUFFER, 5 * 5 * 3, NULL);
    /// +glPixelStorei(GL_PACK_ALIGNMENT, 1);
    ///  glReadPixels(0, 0, 5, 5, GL_RGB, GL_UNSIGNED_BYTE, NULL);
    /// ```
    /// > glReadPixels writes 79 bytes at offset 0 of buffer 1, the GL_PIXEL_PACK_BUFFER, which holds 75
    ///
    /// ```diff core45
    ///  GLuint pixels[16], texture = texture_2d(4, 4);
    /// -glGetTextureImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, 16, pixels);
    /// +glGetTextureImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof pixels, pixels);
    /// ```
    /// > glGetTextureImage writes 64 bytes, but `bufSize` is 16
    "pixels-past-buffer": Error,
    OnFailure(TRANSFERS, &[GL_INVALID_OPERATION], check),
    OnFailure(TRANSFERS, &[GL_INVALID_OPERATION], misaligned),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, transfer) = (&failure.call, failure.transfer_of(&failure.call));
    let needed =
        transfer.as_ref().map(|it| it.layout.extent()).or_else(|| call.int(Arg::ImageSize)?.try_into().ok())?;
    let direction = Direction::of(call.family())?;
    let moves = format!("{} {} {}", call.name(), direction.verb, counted(needed, "byte"));
    let diagnosis = match failure.pixel_buffer_of(call) {
        Some(buffer) => {
            let (offset, target) = (call.pointer([Arg::Pixels, Arg::Data])?, name(direction.buffer));
            let size = buffer.size().filter(|&size| offset.saturating_add(needed) > size)?;
            Diagnosis::new(format!("{moves} at offset {offset} of {buffer}, the {target}, which holds {size}"))
                .related(buffer.history().and_then(|it| it.allocated.as_ref()), "the buffer was allocated here")
                .related(failure.history.set(Setting::Buffer(direction.buffer)), "and is still bound from here")
                .about(Subject::Storage(ObjectKind::Buffer, buffer.name))
                .help(format!("make the buffer large enough, or bind 0 to {target} if it is not meant for this call"))
        }
        None => {
            let size = call.int(Arg::BufSize).filter(|&size| i128::from(size) < needed.into())?;
            Diagnosis::new(format!("{moves}, but `bufSize` is {size}")).help("pass the size of the memory in bytes")
        }
    };
    Some(transfer.iter().fold(diagnosis, explain_size))
}

/// Adds how the size of a transfer comes about.
pub(super) fn explain_size(diagnosis: Diagnosis, transfer: &Transfer) -> Diagnosis {
    let (layout, direction) = (&transfer.layout, transfer.direction);
    let rows = format!("{} of {}", counted(layout.rows(), "row"), counted(layout.width, "pixel"));
    let (format, kind, each) = (name(transfer.format), name(transfer.pixel_type), counted(layout.pixel_bytes, "byte"));
    let is_padded = layout.row_length == 0 && layout.stride() != layout.row_bytes() && layout.rows() > 1;
    let padding = is_padded.then(|| {
        let (setting, value) = (name(direction.alignment), layout.alignment);
        format!("{setting} is {value}, which pads each row from {} to {} bytes", layout.row_bytes(), layout.stride())
    });
    let diagnosis = diagnosis.note(format!("that is {rows}, at {each} each ({format}, {kind})")).note_if(padding);
    let settings = [direction.row_length, direction.skip_pixels, direction.skip_rows];
    let settings = settings.into_iter().zip([layout.row_length, layout.skipped[0], layout.skipped[1]]);
    settings.filter(|&(_, value)| value != 0).fold(diagnosis, |diagnosis, (setting, value)| {
        let set = format!("{} was set here", name(setting));
        diagnosis.note(format!("{} is {value}", name(setting))).related(transfer.stored_at(setting), set)
    })
}

fn misaligned(failure: &Failure) -> Option<Diagnosis> {
    let transfer = failure.transfer_of(&failure.call)?;
    let (buffer, offset, kind) = (transfer.buffer?, transfer.address, name(transfer.pixel_type));
    let unit = PixelType::of(transfer.pixel_type).filter(|it| !offset.is_multiple_of(it.bytes))?.bytes;
    Some(
        Diagnosis::new(format!("the offset into {buffer}, {offset}, is not a multiple of {unit}, the size of {kind}"))
            .help("give the offset in bytes, and align the data in the buffer"),
    )
}
