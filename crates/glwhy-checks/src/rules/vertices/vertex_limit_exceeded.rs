use super::calls::{FORMATS, INDEXED};
use crate::rules::prelude::*;

rule! {
    /// An attribute's index, binding, stride or relative offset is beyond the driver's limit.
    ///
    /// Most drivers have 16 attributes and allow strides up to 2048 bytes. A huge stride is usually the size of the
    /// whole array instead of one vertex.
    ///
    /// ## Fix
    /// Number attributes from 0. Give the size of one vertex as the stride, and put large offsets in
    /// `glBindVertexBuffer`.
    ///
    /// ## Example
    /// ```diff core45
    ///  static float vertices[500][2];
    ///  vertex_array();
    ///  buffer(GL_ARRAY_BUFFER, sizeof vertices, vertices);
    /// -glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof vertices, NULL);
    /// +glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof vertices[0], NULL);
    /// ```
    /// > `stride` is 4000 in glVertexAttribPointer, but GL_MAX_VERTEX_ATTRIB_STRIDE is
    ///
    /// ```diff core33
    ///  vertex_array();
    /// -glEnableVertexAttribArray(100);
    /// +glEnableVertexAttribArray(1);
    /// ```
    /// > `index` is 100 in glEnableVertexAttribArray, but GL_MAX_VERTEX_ATTRIBS is
    "vertex-limit-exceeded": Error,
    OnFailure(INDEXED, &[GL_INVALID_VALUE], check),
    OnFailure(FORMATS, &[GL_INVALID_VALUE], check),
    OnFailure(&[Family::BindVertexBuffers], &[GL_INVALID_OPERATION], check_span),
}

/// A parameter, its limit, and whether the limit itself is allowed.
const LIMITS: [(&str, u32, bool); 5] = [
    ("index", GL_MAX_VERTEX_ATTRIBS, false),
    ("attribindex", GL_MAX_VERTEX_ATTRIBS, false),
    ("bindingindex", GL_MAX_VERTEX_ATTRIB_BINDINGS, false),
    ("stride", GL_MAX_VERTEX_ATTRIB_STRIDE, true),
    ("relativeoffset", GL_MAX_VERTEX_ATTRIB_RELATIVE_OFFSET, true),
];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    LIMITS.iter().find_map(|&(param, limit, is_inclusive)| {
        let (value, most) = (call.int(param)?, i64::from(failure.int(limit)?));
        let highest = Some(most - i64::from(!is_inclusive)).filter(|&highest| value > highest)?;
        let message = format!("`{param}` is {value} in {}, but {} is {most}", call.name(), name(limit));
        let array = failure.bound_buffer(GL_ARRAY_BUFFER).filter(|_| param == "stride");
        let whole = array.filter(|buffer| buffer.size() == Some(value as u64));
        let help = match param {
            "stride" => "pass the size of one vertex in bytes".to_owned(),
            "relativeoffset" => {
                "pass the offset within one vertex, and the array's start to glBindVertexBuffer".to_owned()
            }
            _ => format!("use a number from 0 to {highest}"),
        };
        let whole = whole.map(|buffer| format!("{value} is the size of all of {buffer}, not of one vertex"));
        Some(Diagnosis::new(message).note_if(whole).about(Subject::Topic(param, value as u64)).help(help))
    })
}

fn check_span(failure: &Failure) -> Option<Diagnosis> {
    let last = failure.call.int("first")? + failure.call.int("count")? - 1;
    let most = failure.int(GL_MAX_VERTEX_ATTRIB_BINDINGS).filter(|&most| last >= most.into())?;
    let message =
        format!("{} reaches binding {last}, but GL_MAX_VERTEX_ATTRIB_BINDINGS is {most}", failure.call.name());
    Some(Diagnosis::new(message).help(format!("use only bindings below {most}")))
}
