use super::rows::Rows;
use crate::rules::prelude::*;
use crate::state::{Transfer, UNPACK};

rule! {
    /// Rows of pixels have no padding, but GL takes each to start at a multiple of 4 bytes.
    ///
    /// That is the default of `GL_UNPACK_ALIGNMENT` and of `GL_PACK_ALIGNMENT`. It matters for RGB and one-channel
    /// images whose width is no multiple of 4: the picture comes out slanted, often with stripes of colour, and GL runs
    /// past the end of the data. An upload is reported only if its bytes show that it has no padding. A read-back
    /// is a note, unless the program has set the other alignment to 1.
    ///
    /// ## Fix
    /// Call `glPixelStorei(GL_UNPACK_ALIGNMENT, 1)` before uploads, and `glPixelStorei(GL_PACK_ALIGNMENT, 1)` before
    /// reading.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLubyte pixels[100];
    ///  for (int i = 0; i < 5 * 5; i++) memcpy(pixels + 3 * i, (GLubyte[]){255, 128, 0}, 3);
    ///  texture_2d(4, 4);
    /// +glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    ///  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 5, 5, 0, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    /// ```
    /// > its rows are 15 bytes long, but with GL_UNPACK_ALIGNMENT at 4 glTexImage2D reads one every 16
    ///
    /// ```diff core33
    ///  GLubyte glyph[200] = {0};
    ///  for (int row = 0; row < 14; row++) memset(glyph + 11 * row + 4, 255, 3);
    ///  texture_2d(4, 4);
    /// +glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    ///  glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, 11, 14, 0, GL_RED, GL_UNSIGNED_BYTE, glyph);
    /// ```
    /// > its rows are 11 bytes long
    ///
    /// ```diff core33
    ///  GLubyte pixels[100];
    /// -glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    /// +glPixelStorei(GL_PACK_ALIGNMENT, 1);
    ///  glReadPixels(0, 0, 5, 5, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    /// ```
    /// > glReadPixels pads each row from 15 to 16 bytes, as GL_PACK_ALIGNMENT is 4, and writes 79 bytes, not 75
    "rows-not-aligned": Warning,
    OnSuccess(&[Family::TexImage, Family::TexSubImage, Family::DrawPixels], upload),
    OnSuccess(&[Family::ReadPixels, Family::GetTexImage, Family::GetTexSubImage], read_back),
}

fn padded<'a>(success: &Success<'a>) -> Option<Transfer<'a>> {
    success.transfer_of(&success.call).filter(|transfer| {
        let layout = &transfer.layout;
        let is_whole = layout.row_length == 0 && layout.skipped == [0; 3];
        transfer.is_in_memory() && is_whole && layout.height > 1 && layout.stride() != layout.row_bytes()
    })
}

fn upload(success: &Success) -> Option<Diagnosis> {
    // The last mipmaps have too few pixels to tell padding by.
    let transfer = padded(success).filter(|it| it.layout.width > 2 || success.call.int(Arg::Level) <= Some(0))?;
    let (rows, layout, set) = (Rows::of(&transfer)?, transfer.layout, transfer.stored_at(GL_UNPACK_ALIGNMENT));
    // Padding may hold anything, so the rows must fit together clearly better without it. A few bytes can do that by
    // chance. Only a picture of colours, whose alignment no one chose, gets the benefit of the doubt.
    let filler = rows.gaps().next()?;
    // A small glyph with a slanted stroke is straighter at the wrong stride.
    let (least_bytes, factor) = if layout.pixel_bytes < 3 { (128, 3.0) } else { (48, 2.0) };
    let is_clear = || layout.tight_bytes() >= least_bytes && rows.is_smoother_tight(factor);
    let is_tight = match rows.gaps().all(|byte| byte == filler) {
        true => filler != 0 && is_clear(),
        false if set.is_some() || layout.pixel_bytes < 3 => is_clear(),
        false => !rows.is_smoother_as_read(1.25),
    };
    let (function, alignment, row, stride) =
        (success.call.name(), layout.alignment, layout.row_bytes(), layout.stride());
    let pixels = format!("{} of {}", counted(layout.width, "pixel"), counted(layout.pixel_bytes, "byte"));
    is_tight.then(|| {
        Diagnosis::new(format!(
            "the picture is skewed: its rows are {} long, but with GL_UNPACK_ALIGNMENT at {alignment} \
             {function} reads one every {stride}",
            counted(row, "byte")
        ))
        .note(format!("a row is {pixels}, and the data has pixels where GL expects padding"))
        .related(set, "the alignment was set here")
        .related(transfer.stored_at(GL_PACK_ALIGNMENT).filter(|_| set.is_none()), "this sets it only for reading back")
        .about(Subject::Topic("pixel data", transfer.address))
        .help("call glPixelStorei(GL_UNPACK_ALIGNMENT, 1) before the upload")
    })
}

fn read_back(success: &Success) -> Option<Diagnosis> {
    let transfer =
        padded(success).filter(|it| success.history.is_complete && it.stored_at(GL_PACK_ALIGNMENT).is_none())?;
    let (function, layout) = (success.call.name(), transfer.layout);
    // The wrong setting, with no upload to use it, was meant for this call.
    let last_upload = success.history.last_of(&[Family::TexImage, Family::TexSubImage, Family::DrawPixels]);
    let mistaken = transfer.stored_at(UNPACK.alignment).filter(|set| last_upload.is_none_or(|it| set.is_after(it)));
    let diagnosis = Diagnosis::new(format!(
        "{function} pads each row from {} to {} bytes, as GL_PACK_ALIGNMENT is {}, and writes {} bytes, not {}",
        layout.row_bytes(),
        layout.stride(),
        layout.alignment,
        layout.extent(),
        layout.tight_bytes()
    ))
    .related(mistaken, "this sets the alignment only for uploads")
    .help("for rows with no padding, call glPixelStorei(GL_PACK_ALIGNMENT, 1) first");
    Some(match mistaken {
        Some(_) => diagnosis.about(Subject::Topic("pixel data", transfer.address)),
        None => diagnosis.severity(Severity::Note),
    })
}
