use super::layout::{describe, neighbours};
use crate::rules::prelude::*;

rule! {
    /// An attribute is described with fewer components than its data has.
    ///
    /// With a stride of 0, `size` also decides where the next vertex starts, so the vertices slip out of step. Here the
    /// shader's type and the buffer's length agree on a larger size.
    ///
    /// ## Fix
    /// Pass the number of components that each vertex has in the buffer.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *SOLID = "#version 330 core\n"
    ///      "layout(location = 0) in vec3 position; void main() { gl_Position = vec4(position, 1); }";
    ///
    ///  use(SOLID, FRAGMENT);
    ///  triangle();
    ///  glBufferData(GL_ARRAY_BUFFER, 36, (float[]){-1, -1, 0, 1, -1, 0, 0, 1, 0}, GL_STATIC_DRAW);
    /// -glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    /// +glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > attribute 0 (`position`) is described with size 2, but buffer 1 holds 3 components for each of the 3 vertices
    "attribute-size-unlike-data": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    draw.fetches().iter().filter(|fetch| fetch.is_per_vertex()).find_map(|fetch| {
        let attribute = &fetch.attribute;
        // A vec4 is the everyday type for shorter data, so it proves nothing.
        let glsl = attribute.input_type().filter(|glsl| glsl.rows > attribute.components() && glsl.rows < 4)?;
        if attribute.offset != 0 || attribute.stride != attribute.bytes() || neighbours(draw, fetch).next().is_some() {
            return None;
        }
        let used = draw.vertices_used()?;
        let is_static = fetch.buffer.parameter(GL_BUFFER_USAGE) == Some(GL_STATIC_DRAW as i32);
        if !is_static || fetch.size != used.saturating_mul(u64::from(glsl.rows) * attribute.component_bytes()) {
            return None;
        }
        // Another array of that length would show that the mesh is just longer than this draw.
        if draw.fetches().iter().filter(|other| other.held() == fetch.held()).count() > 1 {
            return None;
        }
        let holds = format!("{} holds {} components for each of the {used} vertices", fetch.buffer, glsl.rows);
        let diagnosis = Diagnosis::new(format!("{attribute} is described with size {}, but {holds}", attribute.size))
            .note(format!("the shader's input is {}, and the buffer is {} bytes long", glsl.with_article(), fetch.size))
            .note(describe(attribute))
            .caused_by(draw.described_by(attribute), format!("size {} was given here", attribute.size))
            .about(draw.input_subject());
        Some(diagnosis.help(format!("pass size {}", glsl.rows)).provisional().tried(Trial::of_attribute(attribute)))
    })
}
