use super::arguments::TRANSFERS;
use crate::rules::prelude::*;
use crate::state::Direction;

rule! {
    /// Pixels are moved through a pixel buffer that is still mapped.
    ///
    /// While a buffer is mapped it belongs to the program, and GL may not touch it, unless the mapping is persistent.
    ///
    /// ## Fix
    /// Call `glUnmapBuffer` first.
    ///
    /// ## Example
    /// ```diff core33
    ///  texture_2d(4, 4);
    ///  buffer(GL_PIXEL_UNPACK_BUFFER, 64, NULL);
    ///  memset(glMapBuffer(GL_PIXEL_UNPACK_BUFFER, GL_WRITE_ONLY), 255, 64);
    /// +glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER);
    ///  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    /// ```
    /// > glTexSubImage2D reads buffer 1, the GL_PIXEL_UNPACK_BUFFER, while it is still mapped
    "pixel-buffer-mapped": Error,
    OnFailure(TRANSFERS, &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let buffer = failure.pixel_buffer_of(call).filter(|buffer| buffer.is_mapped())?;
    if buffer.parameter(GL_BUFFER_ACCESS_FLAGS).is_some_and(|flags| flags as u32 & GL_MAP_PERSISTENT_BIT != 0) {
        return None;
    }
    let direction = Direction::of(call.family())?;
    let maps = [Family::MapBuffer, Family::MapBufferRange].into_iter().filter_map(|it| buffer.history()?.last(it));
    let target = name(direction.buffer);
    Some(
        Diagnosis::new(format!("{} {} {buffer}, the {target}, while it is still mapped", call.name(), direction.verb))
            .related(maps.max_by_key(|past| past.order), "mapped here")
            .help(format!("call glUnmapBuffer({target}) first")),
    )
}
