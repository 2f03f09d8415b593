use super::inputs::{INSTANCE_IDS, quote_declaration, unread_arrays};
use crate::rules::prelude::*;

rule! {
    /// A draw has data for each instance, but its shader reads none of it, so all instances land on one spot.
    ///
    /// Only an attribute with a divisor, or `gl_InstanceID`, makes one instance differ from the next.
    ///
    /// ## Fix
    /// Use the instance's attribute in the vertex shader, at the location that its array has.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *SHIFTED = "#version 330 core\n"
    ///      "layout(location = 0) in vec2 position; layout(location = 1) in vec2 shift;\n"
    /// -    "void main() { gl_Position = vec4(position, 0, 1); }";
    /// +    "void main() { gl_Position = vec4(position + shift, 0, 1); }";
    ///
    ///  use(SHIFTED, FRAGMENT);
    ///  triangle();
    ///  buffer(GL_ARRAY_BUFFER, 32, (float[]){0, 0, 0.1, 0, 0, 0.1, 0.1, 0.1});
    ///  glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    ///  glEnableVertexAttribArray(1);
    ///  glVertexAttribDivisor(1, 1);
    ///  glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 4);
    /// ```
    /// > all 4 instances are the same: the vertex shader does not read location 1
    "instances-all-alike": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let instances = draw.decoded()?.live_batches().map(|batch| batch.instances).max().filter(|&most| most > 1)?;
    if draw.attributes().iter().any(|it| it.enabled && it.divisor != 0) || draw.vertex_stage_may_use(INSTANCE_IDS) {
        return None;
    }
    let array = unread_arrays(draw).into_iter().find(|array| array.divisor != 0)?;
    let index = array.index;
    let cause = format!("the vertex shader does not read location {index}, which has the data for each instance");
    let diagnosis = Diagnosis::new(format!("all {instances} instances are the same: {cause}"))
        .note("it reads no other attribute that has a divisor, nor gl_InstanceID")
        .related(draw.described_by(&array), format!("location {index} was described here"))
        .about(draw.input_subject())
        .help(format!("use the input at location {index} in gl_Position"));
    Some(quote_declaration(diagnosis, draw, index))
}
