use super::calls::array_title;
use super::inputs::{is_vital, knows_location, quote_input, unfed, unread_arrays};
use crate::rules::prelude::*;
use crate::state::Attribute;
use glwhy_glsl::ShaderStage;

rule! {
    /// The shader reads an input for which the vertex array has nothing.
    ///
    /// The input gets (0, 0, 0, 1) at every vertex. Usually the data was given to another location than the shader's, or
    /// was described while another vertex array was bound.
    ///
    /// A mesh that merely lacks an optional input gives only a note.
    ///
    /// ## Fix
    /// Pass the shader's location to `glVertexAttribPointer` and `glEnableVertexAttribArray`, with the right vertex array
    /// bound. To use one value for all vertices, set it with `glVertexAttrib*`.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  vertex_array();
    ///  buffer(GL_ARRAY_BUFFER, 24, (float[]){-1, -1, 1, -1, 0, 1});
    /// -GLuint location = 1;
    /// +GLuint location = 0;
    ///  glVertexAttribPointer(location, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    ///  glEnableVertexAttribArray(location);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > the shader reads `position` at location 0, but vertex array 1 has no array enabled there
    "attribute-not-supplied": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let is_partly_fed = |it: &Attribute| draw.attributes().iter().any(|other| other.enabled && other.input == it.input);
    let missing: Vec<_> = unfed(draw).filter(|it| draw.described_by(it).is_none() && !is_partly_fed(it)).collect();
    let first = *missing.first()?;
    let unread = unread_arrays(draw);
    let mistake = missing.into_iter().find(|it| is_vital(draw, it) || is_misplaced(draw, it, &unread));
    let attribute = mistake.unwrap_or(first);
    let (input, index, array) = (&attribute.input.as_ref()?.name, attribute.index, array_title(draw));
    let message = format!("the shader reads `{input}` at location {index}, but {array} has no array enabled there");
    let mut diagnosis = Diagnosis::new(message)
        .note(format!("`{input}` is (0, 0, 0, 1) at every vertex"))
        .help(format!("describe and enable attribute {index} while {array} is bound"));
    for stray in unread.iter().take(2) {
        let note = format!("location {} has an array, but the shader reads nothing there", stray.index);
        let described = format!("location {} was described here", stray.index);
        diagnosis = diagnosis.note(note).related(draw.described_by(stray), described);
    }
    if unread.is_empty() && draw.history.is_complete && !draw.attributes().iter().any(|it| it.enabled) {
        let last = draw.history.last_of(&[Family::VertexAttribPointer, Family::VertexAttribFormat]);
        let bind = draw.history.set(Setting::VertexArray);
        diagnosis = diagnosis
            .related(last, "this call described an attribute while another vertex array was bound")
            .related(bind, format!("{array} was bound here"));
    }
    if let Some(bind) = draw.vertex_array_left_bound() {
        let own = format!("describe and enable attribute {index}");
        diagnosis = diagnosis
            .related(bind, format!("{array} is still bound from here"))
            .help(format!("if this draw is of another mesh, bind its vertex array first; otherwise {own}"));
    }
    let diagnosis = quote_input(diagnosis, draw, attribute, &format!("has location {index}"));
    Some(match mistake {
        Some(_) => draw
            .fold_under_array_set_up(diagnosis)
            .about(draw.input_subject())
            .about(Subject::Call(Family::VertexAttribPointer))
            .tried(Trial::of_attribute(attribute)),
        None => diagnosis.severity(Severity::Note),
    })
}

/// Whether the data for an input seems to be there: at a location that means nothing, or in a gap of the vertex.
fn is_misplaced(draw: &Draw, attribute: &Attribute, unread: &[Attribute]) -> bool {
    let Some(glsl) = attribute.input_type() else { return false };
    if unread.is_empty() {
        return draw.fetches().iter().any(|fetch| {
            let sharing = draw.fetches().iter().filter(|other| other.buffer.name == fetch.buffer.name);
            let used: u64 = sharing.map(|other| other.attribute.bytes()).sum();
            fetch.attribute.stride == used + u64::from(glsl.components()) * 4
        });
    }
    let Some(facts) = draw.facts_of(ShaderStage::Vertex) else { return false };
    let active = draw.attributes().chunk_by(|a, b| a.input == b.input).count();
    let has_inactive_inputs = facts.inputs().count() > active;
    let is_optional =
        attribute.input.as_ref().and_then(|it| facts.global(&it.name)).is_none_or(|it| it.is_only_added());
    !has_inactive_inputs
        && !is_optional
        && !knows_location(draw, attribute)
        && unread.iter().any(|it| it.components() == glsl.rows)
}
