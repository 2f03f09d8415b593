use crate::rules::prelude::*;
use crate::state::{Attribute, Batch, IndexSource};

rule! {
    /// A mesh has more vertices than its index type can count, so the higher indices wrapped round to 0.
    ///
    /// `GL_UNSIGNED_SHORT` reaches vertex 65,535, and `GL_UNSIGNED_BYTE` vertex 255. The rest of the mesh is missing,
    /// and its triangles land on the first part. The finding needs edges that join the last vertices in reach to the
    /// first, and that would be short had the index not wrapped.
    ///
    /// ## Fix
    /// Store the indices in a wider type, and pass that to the draw. Or split the mesh.
    ///
    /// ## Example
    /// ```diff core33
    ///  float ribbon[300][2];
    /// -GLubyte indices[300], type = 0;
    /// +GLushort indices[300], type = 1;
    ///  for (int i = 0; i < 300; i++) ribbon[i][0] = i / 150.0f - 1, ribbon[i][1] = i % 2 * 0.1f, indices[i] = i;
    ///  use_plain();
    ///  triangle();
    ///  glBufferData(GL_ARRAY_BUFFER, sizeof ribbon, ribbon, GL_STATIC_DRAW);
    ///  buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    ///  glDrawElements(GL_TRIANGLE_STRIP, 300, type ? GL_UNSIGNED_SHORT : GL_UNSIGNED_BYTE, NULL);
    /// ```
    /// > buffer 1 holds 300 vertices, but GL_UNSIGNED_BYTE indices end at 255, and the higher ones have wrapped round
    "indices-wrapped": Warning,
    OnDraw(check),
}

/// The indices that are searched, and the edges whose ends are read.
const MAX_INDICES: u64 = 4 << 20;
const MAX_EDGES: usize = 8;
/// How many times shorter those edges must be without the wrap.
const SHORTER: f32 = 4.0;

fn check(draw: &Draw) -> Option<Diagnosis> {
    let source = draw.decoded()?.indices.filter(|source| source.bytes() < 4)?;
    let (last, held) = (i64::from(source.max_value()), draw.vertices_held()? as i64);
    let reach =
        draw.reaches().iter().find(|it| it.highest - it.batch.first >= last - 1 && held > it.batch.first + last + 1)?;
    let fetch = draw.fetches().iter().find(|it| it.is_per_vertex() && it.attribute.component_type == GL_FLOAT)?;
    let edges = edges_across_the_limit(draw, source, &reach.batch)?;
    let length = |shift| {
        let ends = edges.iter().map(|[low, high]| [low + shift, *high].map(|index| reach.batch.first + index));
        ends.map(|ends| distance(draw, &fetch.attribute, ends)).sum::<Option<f32>>()
    };
    let (wrapped, whole) = (length(0)?, length(last + 1)?);
    let [low, high] = *edges.first().filter(|_| whole > 0.0 && wrapped > SHORTER * whole)?;
    let (given, wider) =
        (name(source.index_type), if source.bytes() == 1 { "GL_UNSIGNED_SHORT" } else { "GL_UNSIGNED_INT" });
    let message = format!(
        "{} holds {held} vertices, but {given} indices end at {last}, and the higher ones have wrapped round",
        fetch.buffer
    );
    let filled = draw.element_buffer(source).and_then(|elements| elements.history()?.filled.as_ref());
    Some(
        Diagnosis::new(message)
            .note(format!(
                "vertex {high} is joined to vertex {low}, far away, while vertex {} lies beside it",
                low + last + 1
            ))
            .caused_by(filled, "the indices were uploaded here")
            .about(draw.input_subject())
            .tried(Trial::writes())
            .help(format!("store the indices in a wider type, and draw with {wider}")),
    )
}

/// Edges from one of the lowest indices to one of the highest.
fn edges_across_the_limit(draw: &Draw, source: IndexSource, batch: &Batch) -> Option<Vec<[i64; 2]>> {
    let (indices, restart) = (draw.indices(source, batch, 0..MAX_INDICES)?, draw.restart_index(source));
    let corners = match draw.decoded()?.mode {
        GL_TRIANGLES => 3,
        GL_LINES => 2,
        GL_QUADS => 4,
        GL_TRIANGLE_STRIP | GL_LINE_STRIP => indices.len().max(1),
        _ => return None,
    };
    let edges = indices.chunks(corners).flat_map(|primitive| primitive.windows(2));
    let edges = edges.filter(|ends| ends.iter().all(|&end| Some(end) != restart));
    let across = edges.filter(|ends| ends[0].abs_diff(ends[1]) > source.max_value() / 4 * 3);
    Some(across.map(|ends| [ends[0].min(ends[1]).into(), ends[0].max(ends[1]).into()]).take(MAX_EDGES).collect())
}

/// The distance between two vertices.
fn distance(draw: &Draw, attribute: &Attribute, ends: [i64; 2]) -> Option<f32> {
    let [one, other] = ends.map(|vertex| draw.attribute_values(attribute, &[vertex])?.pop());
    Some(one?.iter().zip(other?).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt())
}
