use crate::rules::prelude::*;
use crate::state::ShaderBlock;

rule! {
    /// A uniform block reads a buffer that was allocated, but never given data.
    ///
    /// `glBufferData` with `NULL` only reserves the memory, and its contents are undefined. `glUniform*` cannot set
    /// the members of a block.
    ///
    /// ## Fix
    /// Upload the values with `glBufferSubData` while this buffer is bound, before the draw.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  use(VERTEX, PAINTED);
    ///  glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer(GL_UNIFORM_BUFFER, 16, NULL));
    /// +glBufferSubData(GL_UNIFORM_BUFFER, 0, 16, (float[]){1, 0.5, 0, 1});
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > uniform block `Paint` reads buffer 2, which was never filled
    "block-buffer-never-filled": Warning,
    OnDraw(|draw| draw.find_in_programs(|program| program.blocks().find_map(check))),
    OnDispatch(|draw| draw.find_in_programs(|program| program.blocks().find_map(check))),
}

fn check(block: ShaderBlock) -> Option<Diagnosis> {
    let view = block.program.view();
    let range = block.range().filter(|range| block.target == GL_UNIFORM_BUFFER && range.size() > 0)?;
    let (buffer, history) = (range.buffer, range.buffer.history()?);
    let allocated = history.allocated.as_ref().filter(|it| it.call().pointer(Arg::Data) == Some(0))?;
    if history.filled.is_some() || !view.history.is_complete || !block.is_certainly_used() {
        return None;
    }
    let diagnosis =
        Diagnosis::new(format!("{block} reads {buffer}, which was never filled, so its values are undefined"))
            .related(allocated, "allocated here, with NULL as its data")
            .about(Subject::Storage(ObjectKind::Buffer, buffer.name))
            .about(Subject::Setup(ObjectKind::Buffer, buffer.name))
            .about(Subject::Call(Family::BufferSubData))
            .help("upload the values with glBufferSubData while this buffer is bound");
    Some(buffer.until_written(block.blame(diagnosis), range.bytes))
}
