use super::inputs::has_several_vertices;
use super::layout::neighbours;
use crate::rules::prelude::*;
use crate::state::Fetch;

rule! {
    /// An attribute that holds a value for each vertex has a divisor, so all vertices get the same one.
    ///
    /// A divisor is part of the vertex array, and stays until it is set again: `glVertexAttribPointer` does not reset it.
    /// It holds in draws that are not instanced too, which read only the first element.
    ///
    /// ## Fix
    /// Call `glVertexAttribDivisor(index, 0)` after the instanced draw, or give each mesh its own vertex array.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    /// -glVertexAttribDivisor(0, 1);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > attribute 0 (`position`) has divisor 1, so it advances per instance and all vertices get the same value
    "divisor-on-vertex-data": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let decoded = draw.decoded()?;
    let mut stepped = draw.fetches().iter().filter(|fetch| !fetch.is_per_vertex() && has_several_vertices(draw));
    let (fetch, evidence) = stepped.find_map(|fetch| Some((fetch, evidence(draw, fetch)?)))?;
    let attribute = &fetch.attribute;
    let outcome = "so it advances per instance and all vertices get the same value";
    let diagnosis = Diagnosis::new(format!("{attribute} has divisor {}, {outcome}", attribute.divisor))
        .note(evidence)
        .note_if(
            (!decoded.is_instanced)
                .then(|| format!("{} draws one instance, so it reads only the first element", draw.call.name())),
        )
        .caused_by(divisor_call(draw, fetch), "the divisor was set here")
        .related(draw.described_by(attribute), "described here")
        .about(draw.input_subject());
    Some(
        diagnosis
            .help(format!("call glVertexAttribDivisor({}, 0) before this draw", attribute.index))
            .tried(Trial::of_attribute(attribute)),
    )
}

fn divisor_call<'a>(draw: &Draw<'a>, fetch: &Fetch) -> Option<&'a Past> {
    let array = draw.view.vertex_array_history()?;
    array.part(Part::AttributeDivisor(fetch.attribute.index)).or_else(|| array.last(Family::VertexBindingDivisor))
}

fn evidence(draw: &Draw, fetch: &Fetch) -> Option<String> {
    let attribute = &fetch.attribute;
    let is_interleaved = |other: &&crate::state::Attribute| {
        other.divisor == 0 && other.stride == attribute.stride && other.offset.abs_diff(attribute.offset) < other.stride
    };
    if let Some(other) = neighbours(draw, fetch).find(is_interleaved).filter(|other| other.offset != attribute.offset) {
        return Some(format!("it is interleaved with {other}, which advances per vertex"));
    }
    if draw.attributes().iter().all(|it| !it.enabled || it.divisor != 0) && !draw.vertex_stage_may_use(&["gl_VertexID"])
    {
        return Some("no input of the shader advances per vertex".to_owned());
    }
    let was_described_since = draw.sourced_by(attribute)?.is_after(divisor_call(draw, fetch)?);
    let used = draw.vertices_used().filter(|&used| used == fetch.held() && was_described_since)?;
    let instances = draw.decoded()?.live_batches().next()?.instances;
    let is_single = !draw.decoded()?.is_instanced && instances == 1;
    is_single.then(|| format!("{} holds one element for each of the {used} vertices", fetch.buffer))
}
