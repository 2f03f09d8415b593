use crate::rules::bounds::*;
use crate::rules::prelude::*;
use Family as F;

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
    /// > `stride` is 4000 in glVertexAttribPointer, but it must be at most GL_MAX_VERTEX_ATTRIB_STRIDE, which is
    ///
    /// ```diff core33
    ///  vertex_array();
    /// -glEnableVertexAttribArray(100);
    /// +glEnableVertexAttribArray(1);
    /// ```
    /// > `index` is 100 in glEnableVertexAttribArray, but it must be less than GL_MAX_VERTEX_ATTRIBS, which is
    "vertex-limit-exceeded": Error,
    OnFailure(&[], &[GL_INVALID_VALUE], check),
    OnFailure(&[F::BindVertexBuffers], &[GL_INVALID_OPERATION], check),
}

#[rustfmt::skip]
const WITH_ATTRIBUTE: &[Family] = &[
    F::VertexAttribPointer, F::VertexAttribFormat, F::EnableVertexAttribArray, F::DisableVertexAttribArray,
    F::VertexAttribDivisor, F::VertexAttribBinding, F::VertexAttrib, F::GetVertexAttrib, F::GetVertexAttribPointerv,
];
const WITH_BINDING: &[Family] = &[F::VertexAttribBinding, F::VertexBindingDivisor, F::BindVertexBuffer];
#[rustfmt::skip]
const WITH_STRIDE: &[Family] = &[
    F::VertexAttribPointer, F::BindVertexBuffer, F::VertexPointer, F::NormalPointer, F::ColorPointer,
    F::SecondaryColorPointer, F::TexCoordPointer,
];

rows! {
    argument(WITH_ATTRIBUTE, &[Arg::Index, Arg::Attribindex], Below(GL_MAX_VERTEX_ATTRIBS)),
    argument(WITH_BINDING, &[Arg::BindingIndex], Below(GL_MAX_VERTEX_ATTRIB_BINDINGS)),
    argument(&[F::BindVertexBuffers], &[Arg::First], Numbers("binding", GL_MAX_VERTEX_ATTRIB_BINDINGS)),
    argument(WITH_STRIDE, &[Arg::Stride], AtMost(GL_MAX_VERTEX_ATTRIB_STRIDE))
        .help("pass the size of one vertex in bytes"),
    argument(&[F::VertexAttribFormat], &[Arg::Relativeoffset], AtMost(GL_MAX_VERTEX_ATTRIB_RELATIVE_OFFSET))
        .help("pass the offset within one vertex, and the array's start to glBindVertexBuffer"),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let Breach { arg, value, diagnosis } = first_breach(failure, ROWS)?;
    let Some(arg) = arg.filter(|&arg| arg != Arg::First) else { return Some(diagnosis) };
    let array = failure.bound_buffer(GL_ARRAY_BUFFER).filter(|_| arg == Arg::Stride);
    let whole = array.filter(|buffer| buffer.size() == Some(value as u64));
    let whole = whole.map(|buffer| format!("{value} is the size of all of {buffer}, not of one vertex"));
    // One wrong number goes to several calls, which are then one finding.
    Some(diagnosis.note_if(whole).about(Subject::Topic(failure.call.spelling(arg), value as u64)))
}
