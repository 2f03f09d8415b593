use crate::rules::prelude::*;
use crate::state::{Buffer, ShaderBlock};

rule! {
    /// A uniform block, a storage block or an atomic counter reads a buffer that was allocated, but never given data.
    ///
    /// `glBufferData` with `NULL` only reserves the memory, and its contents are undefined. `glUniform*` cannot set
    /// the members of a block. A storage buffer does not start at zero on every driver.
    ///
    /// ## Fix
    /// Upload the values with `glBufferSubData` while this buffer is bound, before the draw. Clear a storage buffer
    /// with `glClearBufferData`.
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
    ///
    /// ```diff core45
    ///  use_compute("#version 450\n layout(local_size_x = 8) in; layout(binding = 0) buffer Sum { uint sum; };"
    ///              "void main() { atomicAdd(sum, 1u); }");
    ///  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, 4, NULL));
    /// +glClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    ///  glDispatchCompute(1, 1, 1);
    /// ```
    /// > storage block `Sum` reads buffer 1 before anything has written it
    "block-buffer-never-filled": Warning,
    OnDraw(|draw| draw.find_in_programs(|program| program.blocks().find_map(check))),
    OnDispatch(|draw| draw.find_in_programs(|program| program.blocks().find_map(check))),
    OnDraw(|draw| draw.find_in_programs(|program| program.blocks().find_map(|block| check_storage(draw, block)))),
    OnDispatch(|draw| draw.find_in_programs(|program| program.blocks().find_map(|block| check_storage(draw, block)))),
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

fn check_storage(draw: &Draw, block: ShaderBlock) -> Option<Diagnosis> {
    let range = Some(block).filter(|it| it.target != GL_UNIFORM_BUFFER)?.range().filter(|range| range.size() > 0)?;
    let (buffer, allocated) = (range.buffer, blank_since(draw, &range.buffer)?);
    let access = block.known_access();
    // What a shader writes itself, under this name or another, it may then read.
    let is_written_here =
        || draw.reached_memory().iter().any(|it| it.object == (ObjectKind::Buffer, buffer.name) && it.access.writes);
    let runs = draw.work_groups().map_or_else(|| draw.is_live(), |groups| !groups.contains(&0));
    if !(access.reads || access.updates) || !runs || !block.is_certainly_used() || is_written_here() {
        return None;
    }
    let message = format!("{block} reads {buffer} before anything has written it, so its values are undefined");
    let diagnosis = Diagnosis::new(message)
        .note("a new buffer holds zeros on some drivers, and old data on others")
        .caused_by(allocated, "allocated here, with NULL as its data")
        .related(range.bound_by, "bound here")
        .about(Subject::Setup(ObjectKind::Buffer, buffer.name))
        .help("give it its first values, or clear it with glClearBufferData");
    Some(draw.unless_filled_elsewhere(block.blame(diagnosis).certain()))
}

/// The call that allocated a buffer without data, if no call and no work of the GPU's can have written it since.
fn blank_since<'a>(view: &View<'a>, buffer: &Buffer<'a>) -> Option<&'a Past> {
    use Family::*;
    let (object, known) = (buffer.history()?, buffer.bytes_history()?);
    let allocated = object.allocated.as_ref().filter(|it| it.call().pointer(Arg::Data) == Some(0))?;
    // A binding that lets the GPU write counts as filling it, until a call really does.
    object.filled.as_ref().filter(|it| it.func.name().starts_with("glBindBuffer") && view.objects.contexts == 1)?;
    let since = known.writable_since()?.max(allocated.order);
    let transfers =
        [ReadPixels, GetTexImage, GetTexSubImage, GetCompressedTexImage, GetQueryObject, GetQueryBufferObject];
    // A vendor's function may draw.
    let mut work = [view.history.last_draw(), view.history.last_of(&transfers), view.history.last(Other)].into_iter();
    work.all(|last| last.is_none_or(|last| last.order < since)).then_some(allocated)
}
