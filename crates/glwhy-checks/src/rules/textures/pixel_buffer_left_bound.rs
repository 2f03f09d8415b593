use super::arguments::TRANSFERS;
use crate::rules::prelude::*;
use crate::state::Direction;

rule! {
    /// A pixel buffer is still bound, so a pointer is taken as an offset into it.
    ///
    /// While a buffer is bound to `GL_PIXEL_UNPACK_BUFFER`, every upload reads from it, and `NULL` means offset 0. The
    /// same holds for `GL_PIXEL_PACK_BUFFER` and `glReadPixels`.
    ///
    /// ## Fix
    /// Bind buffer 0 to the target when the transfer through the buffer is done.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint pixels[16] = {0};
    ///  texture_2d(4, 4);
    ///  buffer(GL_PIXEL_UNPACK_BUFFER, sizeof pixels, pixels);
    /// +glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    ///  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    /// ```
    /// > buffer 1 is still bound to GL_PIXEL_UNPACK_BUFFER, so glTexSubImage2D takes its pointer as an offset
    "pixel-buffer-left-bound": Error,
    OnFailure(TRANSFERS, &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (buffer, address) = (failure.pixel_buffer_of(call)?, call.pointer([Arg::Pixels, Arg::Data, Arg::Img])?);
    let size = buffer.size().filter(|&size| address > size)?;
    failure.driver.memory(address, 1).filter(|bytes| !bytes.is_empty())?;
    let target = Direction::of(call.family())?.buffer;
    let shown = name(target);
    Some(
        Diagnosis::new(format!(
            "{buffer} is still bound to {shown}, so {} takes its pointer as an offset",
            call.name()
        ))
        .note(format!("{address:#x} is an address in the program; the buffer holds {}", counted(size, "byte")))
        .related(failure.history.set(Setting::Buffer(target)), "bound here")
        .help(format!("call glBindBuffer({shown}, 0) first")),
    )
}
