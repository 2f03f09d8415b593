use super::inputs::quote_input;
use crate::rules::prelude::*;
use crate::state::Attribute;

rule! {
    /// Two inputs each get the array that fits the other.
    ///
    /// The index in `glVertexAttribPointer` must be the input's location in the shader. Here the numbers of components
    /// show that two of them have changed places.
    ///
    /// ## Fix
    /// Make the indices agree with the shader's `layout(location = N)`, or ask with `glGetAttribLocation`.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *SHIFTED = "#version 330 core\n"
    /// -    "layout(location = 1) in vec2 position; layout(location = 0) in vec3 shift;\n"
    /// +    "layout(location = 0) in vec2 position; layout(location = 1) in vec3 shift;\n"
    ///      "void main() { gl_Position = vec4(vec3(position, 0) + shift, 1); }";
    ///
    ///  use(SHIFTED, FRAGMENT);
    ///  triangle();
    ///  buffer(GL_ARRAY_BUFFER, 36, (float[9]){0.1});
    ///  glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    ///  glEnableVertexAttribArray(1);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > the arrays at locations 1 and 0 look swapped
    "attribute-locations-exchanged": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let rows = |attribute: &Attribute| attribute.input_type().filter(|it| it.columns == 1).map(|it| it.rows);
    let enabled = || draw.attributes().iter().filter(|attribute| attribute.enabled);
    // Three components for a vec4 and four for a vec3 are both everyday usage.
    let mut overfed = enabled().filter(|it| rows(it).is_some_and(|rows| rows < it.components() && rows < 3));
    let (a, b) = overfed.find_map(|a| {
        Some((a, enabled().find(|b| rows(b) == Some(a.components()) && rows(a) == Some(b.components()))?))
    })?;
    let program = draw.program()?.history();
    let late_bind =
        program.and_then(|it| Some(it.last(Family::BindAttribLocation)?.is_after(it.last(Family::LinkProgram)?)));
    if late_bind == Some(true) {
        return None;
    }
    let mut diagnosis = Diagnosis::new(format!("the arrays at locations {} and {} look swapped", a.index, b.index))
        .about(draw.input_subject())
        .help("pass each input's own location to glVertexAttribPointer")
        .tried(Trial::of_attribute(a));
    for attribute in [a, b] {
        let components = counted(attribute.components(), "component");
        diagnosis = diagnosis
            .note(format!(
                "{attribute} is {} in the shader, but its array has {components}",
                attribute.input_type()?.with_article()
            ))
            .related(draw.described_by(attribute), format!("location {} was given {components} here", attribute.index));
        diagnosis = quote_input(diagnosis, draw, attribute, &format!("has location {}", attribute.index));
    }
    Some(diagnosis)
}
