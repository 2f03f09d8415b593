use super::rows::Rows;
use crate::rules::prelude::*;

rule! {
    /// An upload is read with a row length, or a number of pixels to skip, that does not belong to it.
    ///
    /// `glPixelStorei` settings last until they are changed, for every texture. One that was made for a part of a large
    /// image scrambles the next upload. `GL_UNPACK_ROW_LENGTH` counts pixels, not bytes.
    ///
    /// ## Fix
    /// Set `GL_UNPACK_ROW_LENGTH`, `GL_UNPACK_SKIP_PIXELS` and `GL_UNPACK_SKIP_ROWS` back to 0 after use.
    ///
    /// ## Example
    /// ```diff core33
    ///  static GLuint sheet[16 * 16], icon[16 * 16];
    ///  for (int i = 0; i < 8 * 8; i++) icon[i] = 0xFF0080FF;
    ///  texture_2d(4, 4);
    ///  glPixelStorei(GL_UNPACK_ROW_LENGTH, 16);
    ///  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, sheet);
    /// +glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    ///  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, icon);
    /// ```
    /// > GL_UNPACK_ROW_LENGTH is still 16 from an earlier upload, but the rows of this image are 8 pixels long
    ///
    /// ```diff core33
    ///  static GLuint pixels[8 * 8];
    ///  texture_2d(8, 8);
    /// -glPixelStorei(GL_UNPACK_ROW_LENGTH, 4);
    ///  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    /// ```
    /// > GL_UNPACK_ROW_LENGTH is 4, but glTexSubImage2D takes 8 pixels from each row, so the rows overlap
    "row-length-left-set": Warning,
    OnSuccess(UPLOADS, check),
}

const UPLOADS: &[Family] = &[Family::TexImage, Family::TexSubImage, Family::DrawPixels];

fn check(success: &Success) -> Option<Diagnosis> {
    success
        .history
        .set(Setting::PixelStore(GL_UNPACK_ROW_LENGTH))
        .or(success.history.set(Setting::PixelStore(GL_UNPACK_SKIP_PIXELS)))?;
    let transfer = success.transfer_of(&success.call).filter(|it| it.address != 0 || it.buffer.is_some())?;
    let (layout, function) = (transfer.layout, success.call.name());
    let (width, length, skipped) = (layout.width, layout.row_length, layout.skipped[0]);
    let is_from_other_image = |setting| {
        let (Some(set), Some(last)) = (transfer.stored_at(setting), success.history.last_of(UPLOADS)) else {
            return false;
        };
        let rows = last.call().uint(Arg::Height).map_or(1, u64::from);
        let distance = last.call().pointer(Arg::Pixels).map(|address| address.abs_diff(transfer.address));
        let is_same_sheet = distance.is_none_or(|distance| distance < rows.saturating_mul(layout.stride()));
        let is_like = [Arg::Width, Arg::Height].iter().all(|side| last.call().int(side) == success.call.int(side));
        let has_data = last.call().pointer(Arg::Pixels) != Some(0);
        last.is_after(set) && has_data && rows > 1 && !is_same_sheet && !is_like
    };
    let (setting, message) = if layout.height < 2 || width == 0 {
        return None;
    } else if length != 0 && length < width {
        (
            GL_UNPACK_ROW_LENGTH,
            format!("is {length}, but {function} takes {width} pixels from each row, so the rows overlap"),
        )
    } else if skipped != 0 && skipped + width > length.max(width) && is_from_other_image(GL_UNPACK_SKIP_PIXELS) {
        (GL_UNPACK_SKIP_PIXELS, format!("is still {skipped} from an earlier upload, so each row runs on into the next"))
    } else if length > width && is_from_other_image(GL_UNPACK_ROW_LENGTH) && Rows::of(&transfer)?.is_smoother_tight(3.0)
    {
        (
            GL_UNPACK_ROW_LENGTH,
            format!("is still {length} from an earlier upload, but the rows of this image are {width} pixels long"),
        )
    } else {
        return None;
    };
    Some(
        Diagnosis::new(format!("{} {message}", name(setting)))
            .related(transfer.stored_at(setting), "set here")
            .about(Subject::Topic("pixel data", transfer.address))
            .help(format!("call glPixelStorei({}, 0) after the upload that needs it", name(setting))),
    )
}
