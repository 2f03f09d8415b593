use super::inputs::{INSTANCE_IDS, matrices};
use crate::rules::prelude::*;
use crate::state::Fetch;

rule! {
    /// Data that is meant for each instance is read for each vertex.
    ///
    /// An attribute advances once for each instance only after `glVertexAttribDivisor(index, 1)`. Each column of a matrix
    /// needs its own call.
    ///
    /// ## Fix
    /// Set the divisor of each per-instance attribute, while its vertex array is bound.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *SHIFTED = "#version 330 core\n"
    ///      "layout(location = 0) in vec2 position; layout(location = 1) in vec2 shift;\n"
    ///      "void main() { gl_Position = vec4(position + shift, 0, 1); }";
    ///
    ///  use(SHIFTED, FRAGMENT);
    ///  triangle();
    ///  buffer(GL_ARRAY_BUFFER, 32, (float[]){0, 0, 0.1, 0, 0, 0.1, 0.1, 0.1});
    ///  glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    ///  glEnableVertexAttribArray(1);
    /// +glVertexAttribDivisor(1, 1);
    ///  glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 4);
    /// ```
    /// > attribute 1 (`shift`) has one element for each of the 4 instances, but its divisor is 0, so it advances per vertex
    "divisor-missing": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let (attribute, evidence) = uneven_matrix(draw).or_else(|| sized_for_instances(draw))?;
    let set = draw.vertex_array_history().and_then(|array| array.part(Part::AttributeDivisor(attribute.index)));
    let described = draw.described_by(attribute);
    let help = match described.map(|past| past.call().family()) {
        Some(Family::VertexAttribFormat) => {
            format!("set the divisor of binding {} with glVertexBindingDivisor", attribute.binding)
        }
        _ => format!("call glVertexAttribDivisor({}, 1)", attribute.index),
    };
    let diagnosis = Diagnosis::new(format!("{attribute} {evidence}, but its divisor is 0, so it advances per vertex"))
        .caused_by(set, "the divisor was set here")
        .caused_by(described, "described here");
    Some(diagnosis.about(draw.input_subject()).help(help).tried(Trial::of_attribute(attribute)))
}

fn uneven_matrix<'d>(draw: &'d Draw) -> Option<(&'d crate::state::Attribute, String)> {
    matrices(draw).find_map(|columns| {
        let stepped = columns.iter().find(|column| column.enabled && column.divisor != 0)?;
        let column = columns.iter().find(|column| column.enabled && column.divisor == 0)?;
        Some((column, format!("is a column of a matrix that is per instance at location {}", stepped.index)))
    })
}

fn sized_for_instances<'d>(draw: &'d Draw) -> Option<(&'d crate::state::Attribute, String)> {
    let [batch] = &draw.decoded()?.batches[..] else { return None };
    let instances = Some(batch.instances).filter(|&instances| instances > 1)?;
    let used = draw.vertices_used()?;
    let per_vertex = || draw.fetches().iter().filter(|fetch| fetch.is_per_vertex());
    let mesh = per_vertex().min_by_key(|fetch| (!draw.is_position(&fetch.attribute), fetch.held() != used))?;
    let are_all_alike = draw.attributes().iter().all(|it| it.divisor == 0) && !draw.vertex_stage_may_use(INSTANCE_IDS);
    let is_sized_so = |fetch: &&Fetch| {
        fetch.held() == instances && (are_all_alike || (fetch.held() != mesh.held() && fetch.held() < used))
    };
    let apart = || per_vertex().filter(|fetch| fetch.buffer.name != mesh.buffer.name);
    if let Some(fetch) = apart().find(is_sized_so) {
        return Some((&fetch.attribute, format!("has one element for each of the {instances} instances")));
    }
    let fetch = apart().find(|fetch| are_all_alike && fetch.held() != mesh.held() && fetch.held() >= instances)?;
    Some((&fetch.attribute, format!("is all that could tell the {instances} instances apart")))
}
