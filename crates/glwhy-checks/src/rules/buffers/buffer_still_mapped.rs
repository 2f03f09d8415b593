use super::operands::{STORAGE_USERS, operands};
use crate::rules::prelude::*;
use crate::state::Buffer;

rule! {
    /// A buffer is used while it is still mapped.
    ///
    /// From `glMapBuffer` to `glUnmapBuffer` the buffer belongs to the program, and GL may not read or change it, unless
    /// the mapping is persistent. No buffer can be mapped twice. Some drivers let a draw from a mapped buffer pass.
    ///
    /// ## Fix
    /// Call `glUnmapBuffer` once the data is written, while the same buffer is bound.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  float *corners = glMapBuffer(GL_ARRAY_BUFFER, GL_READ_WRITE);
    ///  corners[0] = -1;
    /// +glUnmapBuffer(GL_ARRAY_BUFFER);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > the draw reads buffer 1, which is still mapped
    ///
    /// ```diff core33
    ///  buffer(GL_ARRAY_BUFFER, 64, NULL);
    ///  glMapBufferRange(GL_ARRAY_BUFFER, 0, 32, GL_MAP_WRITE_BIT);
    /// +glUnmapBuffer(GL_ARRAY_BUFFER);
    ///  glMapBufferRange(GL_ARRAY_BUFFER, 32, 32, GL_MAP_WRITE_BIT);
    /// ```
    /// > glMapBufferRange maps buffer 1, which is already mapped
    "buffer-still-mapped": Error,
    OnFailure(STORAGE_USERS, &[GL_INVALID_OPERATION], check_call),
    OnFailure(&[Family::DrawArrays, Family::DrawElements], &[GL_INVALID_OPERATION], check_refused_draw),
    OnDraw(check_draw),
}

fn check_call(failure: &Failure) -> Option<Diagnosis> {
    let maps = matches!(failure.call.family(), Family::MapBuffer | Family::MapBufferRange);
    let mut operands = operands(failure).into_iter().filter(|_| failure.call.family() != Family::TexBuffer);
    let operand = operands.find(|it| if maps { it.buffer.is_mapped() } else { it.buffer.is_locked() })?;
    let user = format!("{} {}", failure.call.name(), operand.verb);
    Some(explain(&user, operand.buffer, if maps { "already" } else { "still" }))
}

/// A refusal counts every enabled array, whether the shader reads it or not.
fn check_refused_draw(failure: &Failure) -> Option<Diagnosis> {
    check_draw(&Draw::new(failure.view, failure.call)).or_else(|| {
        let mut buffers = failure.enabled_attributes().into_iter().filter_map(|it| failure.attribute_buffer(&it));
        Some(explain("an enabled array of the draw is in", buffers.find(Buffer::is_locked)?, "still"))
    })
}

fn check_draw(draw: &Draw) -> Option<Diagnosis> {
    let decoded = draw.decoded()?;
    let arrays = draw.attributes().iter().filter(|it| it.enabled).filter_map(|it| draw.attribute_buffer(it));
    let elements = decoded.indices.and_then(|source| draw.element_buffer(source));
    let commands = decoded.indirect.and_then(|indirect| draw.buffer(indirect.buffer));
    let buffer = arrays.chain(elements).chain(commands).find(Buffer::is_locked)?;
    Some(explain("the draw reads", buffer, "still"))
}

fn explain(user: &str, buffer: Buffer, adverb: &str) -> Diagnosis {
    let help =
        if buffer.is_locked() { "call glUnmapBuffer on it first" } else { "keep the pointer of the first mapping" };
    Diagnosis::new(format!("{user} {buffer}, which is {adverb} mapped"))
        .caused_by(buffer.mapped_by(), "mapped here, and not unmapped since")
        .about(Subject::Topic("mapped buffer", buffer.name.into()))
        .help(help)
}
