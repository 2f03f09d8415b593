use crate::rules::prelude::*;

rule! {
    /// The only draw of a frame uses exactly a third of its mesh.
    ///
    /// The count of a draw is of vertices or indices. The number of triangles is a third of that, and draws a third of
    /// the mesh.
    ///
    /// ## Fix
    /// Multiply the number of triangles by 3.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  buffer(GL_ELEMENT_ARRAY_BUFFER, 36, (GLuint[]){0, 1, 2, 1, 2, 0, 2, 0, 1});
    ///  int triangles = 3;
    /// -EACH_FRAME { glDrawElements(GL_TRIANGLES, triangles, GL_UNSIGNED_INT, NULL); }
    /// +EACH_FRAME { glDrawElements(GL_TRIANGLES, 3 * triangles, GL_UNSIGNED_INT, NULL); }
    /// ```
    /// > the count, 3, is the number of triangles in buffer 2, which holds 9 indices, so only a third is drawn
    "count-in-primitives": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let decoded = draw.decoded().filter(|decoded| decoded.mode == GL_TRIANGLES && decoded.indirect.is_none())?;
    let [batch] = &decoded.batches[..] else { return None };
    // The parts of a mesh are drawn one by one, so any other draw may be the rest.
    let previous = draw.history.last_of(&[Family::DrawArrays, Family::DrawElements])?;
    let is_repeat = previous.func == draw.call.function.func
        && (0..previous.words.len()).all(|at| previous.call().int_at(at) == draw.call.int_at(at));
    if !is_repeat || previous.frame == draw.history.frame || batch.first != 0 || batch.index_offset != 0 {
        return None;
    }
    let (buffer, held, noun) = match decoded.indices {
        Some(source) => {
            let buffer = draw.element_buffer(source)?;
            (buffer, buffer.size()? / source.bytes(), "indices")
        }
        None => {
            // Data of other attributes in the same buffer would look like more vertices.
            let fetch = draw.fetches().iter().find(|fetch| fetch.is_per_vertex() && fetch.attribute.offset == 0)?;
            let is_interleaved = |it: &crate::state::Fetch| {
                it.buffer.name != fetch.buffer.name || it.attribute.offset < fetch.attribute.stride
            };
            (draw.fetches().iter().all(is_interleaved).then_some(fetch.buffer)?, draw.vertices_held()?, "vertices")
        }
    };
    let object = buffer.history()?;
    let was_filled_whole = object.allocated.as_ref()?.order == object.filled.as_ref()?.order
        && object.last(Family::BufferSubData).is_none();
    // A batch of sprites has indices for the most that it can hold.
    let updates = [Family::BufferSubData, Family::MapBuffer, Family::MapBufferRange];
    let is_streamed = |it: &crate::history::Object| {
        updates.iter().any(|&update| it.last(update).is_some())
            || it.allocated.as_ref().is_some_and(|past| past.frame > 1 && past.frame == draw.history.frame)
    };
    let is_batch = draw.fetches().iter().filter_map(|fetch| fetch.buffer.history()).any(is_streamed);
    (held == batch.count * 3 && was_filled_whole && !is_batch && batch.count % 3 == 0).then(|| {
        let holds = format!("{buffer}, which holds {held} {noun}");
        Diagnosis::new(format!(
            "the count, {}, is the number of triangles in {holds}, so only a third is drawn",
            batch.count
        ))
        .related(buffer.allocated(), "filled here")
        .about(draw.input_subject())
        .help(format!("pass the number of {noun}, {held}"))
        .tried(Trial::writes())
        .provisional()
    })
}
