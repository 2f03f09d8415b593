use super::calls::array_title;
use super::inputs::{has_several_vertices, is_vital, unfed};
use crate::rules::prelude::*;
use crate::state::Attribute;

rule! {
    /// An attribute is described, but its array is not enabled.
    ///
    /// `glVertexAttribPointer` says where the data is, and `glEnableVertexAttribArray` makes GL read it. Without the
    /// second, every vertex gets (0, 0, 0, 1). Both are stored in the vertex array that is bound at the time.
    ///
    /// An array that was disabled on purpose and does not hold positions gives only a note.
    ///
    /// ## Fix
    /// Enable the array while its vertex array is bound, and leave it enabled.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  vertex_array();
    ///  buffer(GL_ARRAY_BUFFER, 24, (float[]){-1, -1, 1, -1, 0, 1});
    ///  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    /// +glEnableVertexAttribArray(0);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > the array of attribute 0 (`position`) is not enabled, so every vertex gets the same value
    ///
    /// ```diff compat21
    ///  glVertexPointer(2, GL_FLOAT, 0, (float[]){-1, -1, 1, -1, 0, 1});
    /// +glEnableClientState(GL_VERTEX_ARRAY);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > GL_VERTEX_ARRAY is not enabled, so the draw has no vertices
    "attribute-array-disabled": Warning,
    OnDraw(check),
    OnDraw(check_fixed),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let described = unfed(draw).filter_map(|attribute| Some((attribute, draw.described_by(attribute)?)));
    let judged = described.map(|(attribute, described)| {
        let was_forgotten = draw.switched_by(attribute).map_or(draw.history.is_complete, |off| described.is_after(off));
        (was_forgotten || is_vital(draw, attribute), attribute, described)
    });
    let (is_mistake, attribute, described) = judged.min_by_key(|(is_mistake, ..)| !is_mistake)?;
    let (index, array, switch) = (attribute.index, array_title(draw), draw.switched_by(attribute));
    let never = (switch.is_none() && draw.history.is_complete)
        .then(|| format!("glEnableVertexAttribArray({index}) was never called for {array}"));
    let last = draw.history.last(Family::EnableVertexAttribArray).filter(|_| never.is_some());
    let elsewhere = last.filter(|last| last.call().uint(Arg::Index) == Some(index));
    let diagnosis =
        Diagnosis::new(format!("the array of {attribute} is not enabled, so every vertex gets the same value"))
            .note_if(never)
            .caused_by(switch, "disabled here")
            .caused_by(described, "described here")
            .related(elsewhere, "enabled here, but in another vertex array")
            .help(format!("call glEnableVertexAttribArray({index}) while {array} is bound"));
    Some(if is_mistake {
        diagnosis.about(draw.input_subject()).tried(Trial::of_attribute(attribute))
    } else {
        diagnosis.severity(Severity::Note)
    })
}

fn check_fixed(draw: &Draw) -> Option<Diagnosis> {
    let is_mistake = |attribute: &&Attribute| match attribute.fixed.map(|array| array.capability) {
        // Generic attribute 0 stands in for the vertex array.
        Some(GL_VERTEX_ARRAY) => draw.attribute(0).is_none_or(|generic| !generic.enabled),
        Some(_) => {
            let was_given = attribute.fixed.is_some_and(|array| draw.history.last(array.pointer).is_some());
            let enabled_some = draw.history.last(Family::InterleavedArrays).or(draw.switched_by(attribute));
            was_given && draw.history.is_complete && enabled_some.is_none()
        }
        None => false,
    };
    let attribute = draw.attributes().iter().filter(|it| !it.enabled && has_several_vertices(draw)).find(is_mistake)?;
    let is_position = attribute.fixed?.capability == GL_VERTEX_ARRAY;
    let outcome = if is_position { "the draw has no vertices" } else { "every vertex gets the same value" };
    let diagnosis = Diagnosis::new(format!("{attribute} is not enabled, so {outcome}"))
        .caused_by(
            draw.described_by(attribute),
            format!("described here, but it needs glEnableClientState({attribute}) too"),
        )
        .related(
            draw.switched_by(attribute).filter(|it| it.call().family() != Family::EnableClientState),
            "disabled here",
        )
        .about(draw.input_subject())
        .about(Subject::Call(Family::Enable));
    Some(
        diagnosis
            .help(format!("call glEnableClientState({attribute}) before the draw"))
            .tried(Trial::of_attribute(attribute)),
    )
}
