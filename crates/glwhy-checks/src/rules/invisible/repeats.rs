//! A draw that only puts the vertices of the one before it in the same place again.

use super::prelude::*;

pub const ANOTHER_OBJECT: &str =
    "if it is meant to be another object, bind that one's vertices or set its matrix first";

/// Whether nothing that gives or places vertices has changed since an earlier draw, of which this is no other part.
pub fn repeats(probed: &Probed, earlier: &Past) -> bool {
    use Family::*;
    let sources = [
        &[UseProgram, BindVertexArray, BindVertexBuffer, VertexAttribPointer, VertexPointer, VertexAttrib, BindBuffer]
            [..],
        &[BufferData, BufferSubData, UnmapBuffer, BindBufferBase, BindBufferRange, PopMatrix, Viewport],
        MATRIX_CALLS,
    ];
    let uniforms = probed.program().into_iter().flat_map(|program| program.all_uniforms());
    let mut setters = uniforms.filter(|it| probed.may_be_moved_by(it.name())).filter_map(|it| it.set_by());
    let start = |call: &Call| Some(probed.decode_draw(call)?.batches.first().map(|it| (it.first, it.index_offset)));
    start(&probed.call).is_some_and(|own| Some(own) == start(&earlier.call()))
        && probed.history.last_of(&sources.concat()).is_none_or(|change| earlier.is_after(change))
        && setters.all(|set| earlier.is_after(set))
}
