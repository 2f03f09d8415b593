use super::inputs::{knows_location, quote_input};
use crate::rules::prelude::*;

rule! {
    /// The program relies on attribute locations that it neither chose nor asked for.
    ///
    /// Without `layout(location = N)` or `glBindAttribLocation`, the linker numbers the inputs as it likes. Some drivers
    /// go by the order of declaration and others by name, so arrays that match on one machine are swapped on the next.
    ///
    /// ## Fix
    /// Give each input a location in the shader, or ask for it with `glGetAttribLocation`.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *SHIFTED = "#version 330 core\n"
    /// -    "in vec2 position; in vec2 shift;\n"
    /// +    "layout(location = 0) in vec2 position; layout(location = 1) in vec2 shift;\n"
    ///      "void main() { gl_Position = vec4(position + shift, 0, 1); }";
    ///
    ///  use(SHIFTED, FRAGMENT);
    ///  triangle();
    ///  buffer(GL_ARRAY_BUFFER, 24, (float[6]){0.1});
    ///  glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    ///  glEnableVertexAttribArray(1);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > were left to the linker, and the program never asked for them
    "attribute-location-assumed": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let program = draw.program().filter(|_| draw.history.is_complete && draw.objects.contexts <= 1)?;
    let is_first_slot =
        |it: &&crate::state::Attribute| it.input.as_ref().is_some_and(|input| input.location == it.index as i32);
    let inputs: Vec<_> = draw.attributes().iter().filter(is_first_slot).collect();
    let asks_otherwise = [Family::GetProgramResourceLocation, Family::GetProgramResourceiv, Family::GetAttribLocation];
    if inputs.iter().filter(|input| input.enabled).count() < 2
        || draw.history.last_of(&asks_otherwise).is_some()
        || inputs.iter().any(|input| knows_location(draw, input))
        || draw.vertex_stage_may(|facts| facts.has_layout("location"))
    {
        return None;
    }
    let names = inputs.iter().filter_map(|it| Some(format!("`{}` at {}", it.input.as_ref()?.name, it.index)));
    let message =
        format!("the attribute locations of {program} were left to the linker, and the program never asked for them");
    let diagnosis = Diagnosis::new(message)
        .note(format!("this driver put {}; another may choose differently", listed(names, "and")))
        .related(draw.described_by(inputs[0]), "a location is assumed here")
        .about(Subject::Topic("attribute locations", program.name.into()))
        .help("add layout(location = N) to each input, or call glGetAttribLocation")
        .certain();
    Some(quote_input(diagnosis, draw, inputs[0], "declared without a location"))
}
