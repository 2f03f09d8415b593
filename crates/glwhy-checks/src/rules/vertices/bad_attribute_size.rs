use super::calls::{Delivery, FORMATS, delivery};
use crate::rules::prelude::*;

rule! {
    /// An attribute's `size` is not a number of components.
    ///
    /// `size` says how many values one vertex has, from 1 to 4. It is neither a size in bytes nor the length of the
    /// array. A matrix takes one attribute for each column.
    ///
    /// ## Fix
    /// Pass 3 for a `vec3`. Describe a `mat4` as four attributes of size 4 at consecutive locations.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    /// -glVertexAttribPointer(0, 2 * sizeof(float), GL_FLOAT, GL_FALSE, 0, NULL);
    /// +glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    /// ```
    /// > `size` is 8 in glVertexAttribPointer, but it is the number of components in one vertex, from 1 to 4
    "bad-attribute-size": Error,
    OnFailure(FORMATS, &[GL_INVALID_VALUE], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let size = call.int(Arg::Size)?;
    let (least, most) = match call.family() {
        Family::VertexPointer => (2, 4),
        Family::ColorPointer | Family::SecondaryColorPointer => (3, 4),
        _ => (1, 4),
    };
    if size == i64::from(GL_BGRA) {
        let takes_colours = !matches!(call.family(), Family::VertexPointer | Family::TexCoordPointer);
        let is_allowed = takes_colours && delivery(call) == Delivery::Float && !failure.profile().is_es();
        let message = format!("{} does not take GL_BGRA as a size in {}", call.name(), failure.profile());
        return (!is_allowed).then(|| Diagnosis::new(message).help("pass 4, and reorder the channels in the shader"));
    }
    if (least..=most).contains(&size) {
        return None;
    }
    let meaning = format!("the number of components in one vertex, from {least} to {most}");
    let diagnosis = Diagnosis::new(format!("`size` is {size} in {}, but it is {meaning}", call.name()));
    let program = failure.current_program();
    let inputs = program.map(|program| failure.attributes_read_by(&program)).unwrap_or_default();
    let input = inputs.iter().find(|input| Some(input.index) == call.uint([Arg::Index, Arg::Attribindex]));
    Some(match input.and_then(|input| Some((input, input.input_type()?))) {
        Some((input, glsl)) if glsl.columns > 1 => diagnosis
            .note(format!("{input} is a {glsl}, which takes up {} locations, one for each column", glsl.columns))
            .help(format!("describe each column with size {}, at consecutive locations", glsl.rows)),
        Some((input, glsl)) => {
            diagnosis.note(format!("{input} is {}", glsl.with_article())).help(format!("pass {}", glsl.rows))
        }
        None => diagnosis.help("pass 3 for a vec3; describe a matrix column by column, at consecutive locations"),
    })
}
