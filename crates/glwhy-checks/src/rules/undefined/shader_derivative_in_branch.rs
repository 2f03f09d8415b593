use crate::evidence::Undefined;
use crate::rules::prelude::*;
use glwhy_glsl::sanitize::Fault;

rule! {
    /// A fragment shader takes a derivative, or samples a texture with mipmaps, where only some of its neighbours do.
    ///
    /// Fragments run in quads of 2 x 2, and a derivative is the difference between neighbours. `texture` needs one to
    /// choose a mipmap. In a branch or loop that differs within a quad, or after an early `return`, it is undefined, and
    /// some drivers draw a seam along the branch's edge. A lookup whose coordinates are an input as it comes, and a
    /// derivative after a `discard`, work on many drivers, so those are warnings. A lookup after a `discard` is not reported.
    ///
    /// ## Fix
    /// Sample, or take the derivative, before the branch. Or name the level with `textureLod` or `textureGrad`.
    ///
    /// ## Example
    /// ```diff core33
    ///  use(VERTEX, "#version 330 core\n in vec2 uv; out vec4 colour;\n"
    ///      "void main() {\n"
    ///      "    colour = vec4(0.5);\n"
    /// +    "    float width = fwidth(uv.x * 8.0);\n"
    ///      "    if (uv.x < uv.y * 0.9) return;\n"
    /// -    "    float width = fwidth(uv.x * 8.0);\n"
    ///      "    colour.r = width;\n"
    ///      "}\n");
    ///  triangle();
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > `fwidth(uv.x * 8.0)` takes a derivative
    "shader-derivative-in-branch": Error,
    OnUndefined(check),
}

fn check(found: &Undefined) -> Option<Diagnosis> {
    let description = &found.description;
    let (what, help) = match found.site.fault {
        Fault::Derivative => ("takes a derivative", "take the derivative before the branch, loop or return"),
        Fault::Lookup => (
            "chooses a mipmap level from a derivative",
            "sample before the branch, or use textureLod, or textureGrad with derivatives taken before it",
        ),
        _ => return None,
    };
    let message = format!(
        "`{}` {what} where a fragment's neighbours take another path, so its result is undefined",
        description.text
    );
    let diagnosis = found.diagnosis(message, []).help(help);
    Some(if description.is_often_harmless { diagnosis.severity(Severity::Warning) } else { diagnosis })
}
