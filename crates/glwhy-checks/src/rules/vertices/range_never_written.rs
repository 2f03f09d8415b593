use crate::rules::prelude::*;
use crate::state::{Buffer, Fetch, ShaderBlock, root_name};
use std::ops::Range;

rule! {
    /// A draw reads a part of a buffer that nothing has written.
    ///
    /// `glBufferData` with `NULL` only reserves memory, and throws away what was there. The rest of this buffer has
    /// been filled, so an upload was skipped, is too short, or went to another offset than the one that is read. A part
    /// that is written later in the run is not reported.
    ///
    /// ## Fix
    /// Upload this part before the draw, at the offset that the draw or the binding uses.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  use(VERTEX, PAINTED);
    ///  GLuint materials = buffer(GL_UNIFORM_BUFFER, 512, NULL);
    /// -glBufferSubData(GL_UNIFORM_BUFFER, 16, 16, (float[]){1, 0.5, 0, 1});
    /// +glBufferSubData(GL_UNIFORM_BUFFER, 256, 16, (float[]){1, 0.5, 0, 1});
    ///  glBindBufferRange(GL_UNIFORM_BUFFER, 0, materials, 256, 16);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > uniform block `Paint` reads bytes 256 to 271 of buffer 2, which were never written
    ///
    /// ```diff es20
    ///  use_plain();
    ///  triangle();
    ///  glBufferData(GL_ARRAY_BUFFER, 24, NULL, GL_DYNAMIC_DRAW);
    /// -glBufferSubData(GL_ARRAY_BUFFER, 0, 16, (float[]){-1, -1, 1, -1, 0, 1});
    /// +glBufferSubData(GL_ARRAY_BUFFER, 0, 24, (float[]){-1, -1, 1, -1, 0, 1});
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > attribute 0 (`position`) reads bytes 16 to 23 of buffer 1, which were never written
    ///
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  buffer(GL_ELEMENT_ARRAY_BUFFER, 12, NULL);
    /// -glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 0, 3, (GLuint[]){0, 1, 2});
    /// +glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 0, 3 * sizeof(GLuint), (GLuint[]){0, 1, 2});
    ///  glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL);
    /// ```
    /// > the draw takes an index from bytes 4 to 7 of buffer 2, which were never written
    "range-never-written": Warning,
    OnDraw(|draw| indices(draw).or_else(|| draw.fetches().iter().find_map(|fetch| vertices(draw, fetch)))),
    OnDraw(|draw| draw.find_in_programs(|program| program.blocks().find_map(block))),
    OnDispatch(|draw| draw.find_in_programs(|program| program.blocks().find_map(block))),
}

/// `reader` ends with its verb. A buffer that has never had any data is left to the rules about that.
fn unwritten(buffer: Buffer, bytes: Range<u64>, reader: impl FnOnce() -> String) -> Option<Diagnosis> {
    buffer.bytes_history().filter(|known| known.is_unwritten(&bytes))?;
    let (allocated, filled) = (buffer.allocated()?, buffer.history()?.filled.as_ref()?);
    let (first, last) = (bytes.start, bytes.end - 1);
    let diagnosis =
        Diagnosis::new(format!("{} bytes {first} to {last} of {buffer}, which were never written", reader()))
            .caused_by(allocated, "allocated here with NULL, which leaves the contents undefined")
            .related(
                filled,
                if allocated.is_after(filled) {
                    "this earlier data was thrown away"
                } else {
                    "the last write, to other bytes"
                },
            )
            .about(Subject::Storage(ObjectKind::Buffer, buffer.name))
            .about(Subject::Setup(ObjectKind::Buffer, buffer.name))
            .help(
                "upload these bytes before the draw; check the offset and the size of each upload, which are in bytes",
            );
    Some(buffer.until_written(diagnosis, bytes))
}

/// Whether other rules, or something outside GL, should answer for it.
fn is_wholly_unwritten(buffer: &Buffer) -> bool {
    buffer.bytes_history().is_some_and(|known| known.is_unwritten(&(0..known.size)))
}

fn indices(draw: &Draw) -> Option<Diagnosis> {
    let (decoded, source) = (draw.decoded()?, draw.decoded()?.indices?);
    let buffer = draw.element_buffer(source).filter(|it| !is_wholly_unwritten(it))?;
    let (known, width) = (buffer.bytes_history()?, source.bytes());
    let mut starts = decoded.live_batches().filter_map(|batch| {
        let position = known.first_unwritten(batch.index_offset, width, width, 0..=batch.count - 1)?;
        Some(batch.index_offset + position * width)
    });
    let reader = || "the draw takes an index from".to_owned();
    let diagnosis = starts.find_map(|at| unwritten(buffer, at..at.saturating_add(source.bytes()), reader))?;
    Some(diagnosis.about(draw.input_subject()))
}

fn vertices(draw: &Draw, fetch: &Fetch) -> Option<Diagnosis> {
    let attribute = &fetch.attribute;
    let known =
        fetch.buffer.bytes_history().filter(|it| !it.is_all_written() && !is_wholly_unwritten(&fetch.buffer))?;
    if let Some(input) = &attribute.input {
        draw.find_in_programs(|program| program.certainly_uses(root_name(&input.name)).then_some(()))?;
    }
    let ends = draw.reaches().iter().map(|reach| match u64::from(attribute.divisor) {
        0 => [reach.lowest as u64, reach.highest as u64],
        divisor => [0, (reach.batch.instances - 1) / divisor].map(|element| reach.batch.base_instance + element),
    });
    // Indices may skip the vertices between their ends.
    let may_skip = attribute.divisor == 0 && draw.decoded()?.indices.is_some();
    let read = ends
        .filter(|ends| ends.iter().all(|&it| it < fetch.held()))
        .flat_map(|[first, last]| if may_skip { [first..=first, last..=last] } else { [first..=last, last..=last] });
    let mut elements =
        read.filter_map(|it| known.first_unwritten(attribute.offset, attribute.stride, attribute.bytes(), it));
    let diagnosis = elements.find_map(|element| {
        let end = attribute.end_of(element);
        unwritten(fetch.buffer, end - attribute.bytes()..end, || format!("{attribute} reads"))
    })?;
    Some(diagnosis.about(draw.input_subject()))
}

fn block(block: ShaderBlock) -> Option<Diagnosis> {
    let range = block.range().filter(|range| block.target == GL_UNIFORM_BUFFER && range.size() >= block.size)?;
    let (buffer, start) = (range.buffer, range.bytes.start);
    let known = buffer.bytes_history().filter(|known| known.gaps(start..start + block.size).next().is_some())?;
    let whole = || unwritten(buffer, start..start + block.size, || format!("{block} reads"));
    let of_member = || {
        block.members().iter().find_map(|member| {
            let in_buffer = |piece: &Range<u64>| start + piece.start..start + piece.end;
            let mut pieces = member.pieces().filter(|piece| known.is_unwritten(&in_buffer(piece))).peekable();
            let is_read = pieces.peek().map(|_| block.certain_reads_of(member))?;
            let piece = pieces.find(|piece| piece.clone().step_by(4).any(&is_read))?;
            let reader = || format!("`{}` of {block} reads", member.name_of(member.scalar_at(piece.start).0.into()));
            unwritten(buffer, in_buffer(&piece), reader)
        })
    };
    let diagnosis = block.is_certainly_used().then(whole).flatten().or_else(of_member)?;
    Some(block.blame(diagnosis.related(range.bound_by, "bound here")))
}
