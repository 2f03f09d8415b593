use crate::evidence::Undefined;
use crate::rules::prelude::*;
use glwhy_glsl::sanitize::Fault;

rule! {
    /// On a path that this run takes, a shader uses a value that it has not set, and that reaches an output.
    ///
    /// GLSL does not set variables, outputs or `out` parameters to zero, and a function that ends without `return` gives
    /// no defined result. Some drivers happen to give zero, and others noise.
    ///
    /// ## Fix
    /// Give it a value before the first branch or `return`.
    ///
    /// ## Example
    /// ```diff core33
    ///  use(VERTEX, "#version 330 core\n in vec2 uv; out vec4 colour;\n"
    ///      "void main() {\n"
    /// -    "    float glow;\n"
    /// +    "    float glow = 0.0;\n"
    ///      "    if (uv.x > 0.5) glow = 0.4;\n"
    ///      "    colour = vec4(vec3(0.3 + glow), 1.0);\n"
    ///      "}\n");
    ///  triangle();
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > `glow` is read before it is given a value
    "shader-unset-value-used": Error,
    OnUndefined(check),
}

fn check(found: &Undefined) -> Option<Diagnosis> {
    let (description, stage) = (&found.description, found.site.stage);
    let name = Some(&description.text).filter(|_| found.site.fault == Fault::Unset)?;
    let (what, help) = match description {
        it if it.is_result => {
            (format!("`{name}` ends without returning a value"), "end every path with a return".to_owned())
        }
        it if it.leaves => (
            format!("`{name}`, or a part of it, is not given a value"),
            format!("set all of `{name}` before any branch or return"),
        ),
        _ => (
            format!("`{name}` is read before it is given a value"),
            format!("give `{name}` a value before the first branch"),
        ),
    };
    let message = format!("{what} on a path that the {stage} shader takes, so the result is undefined");
    Some(found.diagnosis(message, []).help(help))
}
