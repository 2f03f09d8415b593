use super::layout::overrun;
use crate::rules::prelude::*;

rule! {
    /// The indices hold a restart marker that GL takes for a vertex, or the reverse.
    ///
    /// A marker ends a strip only while primitive restart is enabled, and only if it equals the restart index.
    /// `GL_PRIMITIVE_RESTART` uses the index given to `glPrimitiveRestartIndex`, which starts as 0.
    /// `GL_PRIMITIVE_RESTART_FIXED_INDEX` uses the highest value of the index type.
    ///
    /// ## Fix
    /// Enable restart, and set the index to the value in the data.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  buffer(GL_ELEMENT_ARRAY_BUFFER, 14, (GLushort[]){0, 1, 2, 0xFFFF, 2, 1, 0});
    ///  glPrimitiveRestartIndex(0xFFFF);
    /// +glEnable(GL_PRIMITIVE_RESTART);
    ///  glDrawElements(GL_TRIANGLE_STRIP, 7, GL_UNSIGNED_SHORT, NULL);
    /// ```
    /// > the indices hold the restart marker 65535 (0xFFFF), but primitive restart is not enabled
    ///
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  buffer(GL_ELEMENT_ARRAY_BUFFER, 14, (GLushort[]){0, 1, 2, 0xFFFF, 2, 1, 0});
    /// -glPrimitiveRestartIndex(0xFFFFFFFF);
    /// +glPrimitiveRestartIndex(0xFFFF);
    ///  glEnable(GL_PRIMITIVE_RESTART);
    ///  glDrawElements(GL_TRIANGLE_STRIP, 7, GL_UNSIGNED_SHORT, NULL);
    /// ```
    /// > but the primitive restart index is 4294967295 (0xFFFFFFFF)
    "primitive-restart-mismatch": Error,
    OnDraw(check_marker),
    OnDraw(check_default_index),
}

fn check_marker(draw: &Draw) -> Option<Diagnosis> {
    let (source, held) = (draw.decoded()?.indices?, draw.vertices_held()?);
    let reach = draw.reaches().iter().find(|reach| reach.highest >= 0 && reach.highest as u64 >= held)?;
    let marker = (reach.highest - reach.batch.first) as u32;
    let set = draw.history.last(Family::PrimitiveRestartIndex);
    let chosen = set.and_then(|past| past.call().uint(Arg::Index));
    let is_valid = |&index: &u32| index == marker || reach.batch.first + i64::from(index) < held as i64;
    if !([0xFF, 0xFFFF, u32::MAX].contains(&marker) || chosen == Some(marker)) || !reach.indices.iter().all(is_valid) {
        return None;
    }
    let is_fixed = draw.profile().is_es() || (chosen != Some(marker) && draw.profile().gl(4, 3));
    let (fault, help) = match draw.restart_index(source) {
        Some(index) => (format!("the primitive restart index is {index} ({index:#X})"), "make the two agree"),
        None if is_fixed => ("primitive restart is not enabled".to_owned(), "enable GL_PRIMITIVE_RESTART_FIXED_INDEX"),
        None => ("primitive restart is not enabled".to_owned(), "enable GL_PRIMITIVE_RESTART, with that restart index"),
    };
    let diagnosis = overrun(draw, format!("the indices hold the restart marker {marker} ({marker:#X}), but {fault}"))
        .note(format!("so it is read as a vertex, past the {} in the buffer", counted(held, "vertex/vertices")));
    Some(diagnosis.related(set, "the restart index was set here").help(help))
}

fn check_default_index(draw: &Draw) -> Option<Diagnosis> {
    let enabled = draw.history.set(Setting::Capability(GL_PRIMITIVE_RESTART)).filter(|_| draw.history.is_complete)?;
    let is_default = draw.history.last(Family::PrimitiveRestartIndex).is_none();
    draw.restart_index(draw.decoded()?.indices?).filter(|&index| index == 0 && is_default)?;
    // Markers only ever stand between strips.
    draw.reaches().iter().find(|reach| reach.indices.first() == Some(&0))?;
    let diagnosis = Diagnosis::new("primitive restart is enabled with its default index 0, so vertex 0 is never drawn")
        .related(enabled, "enabled here, but glPrimitiveRestartIndex was never called")
        .about(draw.input_subject());
    Some(diagnosis.severity(Severity::Warning).help("call glPrimitiveRestartIndex with a value that is no vertex"))
}
