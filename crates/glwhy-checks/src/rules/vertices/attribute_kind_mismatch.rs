use super::calls::{Delivery, delivery, form_for};
use super::inputs::quote_input;
use crate::rules::prelude::*;
use crate::state::Number;

rule! {
    /// An integer input is fed as floats, or a float input as integers.
    ///
    /// `glVertexAttribPointer` always converts to float, even from `GL_INT`. An `int` or `uint` input needs
    /// `glVertexAttribIPointer`, and a `double` one `glVertexAttribLPointer`. With the wrong one the value is undefined;
    /// in practice the shader sees the bits of the other kind.
    ///
    /// ## Fix
    /// Choose the call by the input's type in the shader.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *GRID = "#version 330 core\n"
    ///      "layout(location = 0) in ivec2 cell; void main() { gl_Position = vec4(cell, 0, 1); }";
    ///
    ///  use(GRID, FRAGMENT);
    ///  vertex_array();
    ///  buffer(GL_ARRAY_BUFFER, 24, (int[]){-1, -1, 1, -1, 0, 1});
    /// -glVertexAttribPointer(0, 2, GL_INT, GL_FALSE, 0, NULL);
    /// +glVertexAttribIPointer(0, 2, GL_INT, 0, NULL);
    ///  glEnableVertexAttribArray(0);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > attribute 0 (`cell`) has type ivec2 in the shader, which takes integers, but its array delivers floats
    ///
    /// ```diff es30
    ///  use_plain();
    ///  vertex_array();
    ///  buffer(GL_ARRAY_BUFFER, 24, (int[]){-1, -1, 1, -1, 0, 1});
    /// -glVertexAttribIPointer(0, 2, GL_INT, 0, NULL);
    /// +glVertexAttribPointer(0, 2, GL_INT, GL_FALSE, 0, NULL);
    ///  glEnableVertexAttribArray(0);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > which takes floats, but its array delivers integers
    "attribute-kind-mismatch": Error,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    draw.attributes().iter().filter(|attribute| attribute.enabled && draw.is_live()).find_map(|attribute| {
        let glsl = attribute.input_type()?;
        let wanted = match glsl.number {
            Number::Int | Number::Uint => Delivery::Integer,
            Number::Double => Delivery::Double,
            Number::Float | Number::Bool => Delivery::Float,
        };
        let described = draw.described_by(attribute);
        let given = match described.map(|past| delivery(&past.call())) {
            _ if attribute.integer => Delivery::Integer,
            Some(Delivery::Double) if attribute.component_type == GL_DOUBLE => Delivery::Double,
            None if attribute.component_type == GL_DOUBLE => return None,
            _ => Delivery::Float,
        };
        if given == wanted {
            return None;
        }
        let expects = format!("{attribute} has type {glsl} in the shader, which takes {}", plural(wanted));
        let diagnosis = Diagnosis::new(format!("{expects}, but its array delivers {}", plural(given)));
        let diagnosis = quote_input(diagnosis, draw, attribute, "declared here").about(draw.input_subject());
        let Some(call) = described.map(Past::call) else { return Some(diagnosis) };
        let right = form_for(&call, wanted);
        let delivers =
            format!("{} hands the shader {} whatever the data's type, unlike {right}", call.name(), plural(given));
        Some(diagnosis.related(described, delivers).help(format!("call {right}, or change the input's type")))
    })
}

fn plural(delivery: Delivery) -> &'static str {
    match delivery {
        Delivery::Float => "floats",
        Delivery::Integer => "integers",
        Delivery::Double => "doubles",
    }
}
