use crate::evidence::Undefined;
use crate::rules::prelude::*;
use glwhy_glsl::sanitize::Fault;

rule! {
    /// `clamp` or `smoothstep` is given bounds that are out of order, and the result reaches an output.
    ///
    /// GLSL defines `clamp(x, low, high)` only where `low <= high`, and `smoothstep(low, high, x)` only where
    /// `low < high`. Drivers differ on the rest. Most give a step for equal edges and a falling curve for swapped
    /// ones, so those are warnings.
    ///
    /// ## Fix
    /// Mind the order: the value comes first in `clamp` and last in `smoothstep`. For a falling curve, write
    /// `1.0 - smoothstep(low, high, x)`.
    ///
    /// ## Example
    /// ```diff core33
    /// -use_colour("", "vec4(vec3(clamp(0.0, 1.0, uv.x)), 1.0)");
    /// +use_colour("", "vec4(vec3(clamp(uv.x, 0.0, 1.0)), 1.0)");
    ///  triangle();
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > `clamp` is given a minimum, 1, that is greater than its maximum
    "shader-bounds-out-of-order": Error,
    OnUndefined(check),
}

fn check(found: &Undefined) -> Option<Diagnosis> {
    let [a, b, c] = [0, 1, 2].map(|at| found.value(at));
    let [first, second, third] = &found.description.operands[..] else { return None };
    let facts = |operands: [usize; 2]| operands.map(|at| found.operand_is(at, at));
    Some(match found.site.fault {
        Fault::Bounds => {
            let message = format!(
                "`clamp` is given a minimum, {b}, that is greater than its maximum, {c}, so its result is undefined"
            );
            let has_value_last = first.parse::<f32>().is_ok() && third.parse::<f32>().is_err();
            found.diagnosis(message, facts([1, 2])).help(match has_value_last {
                true => format!("the value comes first: clamp({third}, {first}, {second})"),
                false => {
                    "keep the minimum at or below the maximum: the order is clamp(value, minimum, maximum)".to_owned()
                }
            })
        }
        Fault::Edges if found.operands[0] == found.operands[1] => {
            let message = format!("the two edges of `smoothstep` are equal, both {a}, so its result is undefined");
            found
                .diagnosis(message, facts([0, 1]))
                .help("keep the edges a little apart, or use step for a hard edge")
                .severity(Severity::Warning)
        }
        Fault::Edges => {
            let message = format!(
                "the first edge of `smoothstep`, {a}, is greater than its second, {b}, so its result is undefined"
            );
            let help = format!(
                "put the lower edge first; for a falling curve, write 1.0 - smoothstep({second}, {first}, {third})"
            );
            found.diagnosis(message, facts([0, 1])).help(help).severity(Severity::Warning)
        }
        _ => return None,
    })
}
