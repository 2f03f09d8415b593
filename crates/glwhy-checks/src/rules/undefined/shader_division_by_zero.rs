use crate::evidence::{Invocation, Undefined};
use crate::rules::prelude::*;
use glwhy_glsl::sanitize::Fault;

rule! {
    /// A shader divides by zero, and the result reaches an output.
    ///
    /// 0 / 0 is NaN, and so is `mod(x, 0.0)`. Multiplying by zero later does not get rid of it. For whole numbers the
    /// result differs from driver to driver. Any other float divided by zero is an infinity, which is a warning only
    /// where it turns into NaN or is kept in a float target, and a note if another program tests for one.
    ///
    /// ## Fix
    /// Correct the input, test the divisor first, or keep it away from zero with `max`.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint made = use_colour("uniform int columns;", "vec4(vec3(6 / columns) * 0.1, 1.0)");
    ///  triangle();
    /// -glUniform1i(glGetUniformLocation(made, "columns"), 0);
    /// +glUniform1i(glGetUniformLocation(made, "columns"), 2);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > `6 / columns` divides 6 by zero, so its result is undefined
    "shader-division-by-zero": Error,
    OnUndefined(check),
}

/// Whether it goes into a texture, and another program tests for such values.
fn is_expected_later(found: &Undefined) -> bool {
    let is_other = |it: &&crate::state::Program| found.draw.program().is_none_or(|own| own.name != it.name);
    !matches!(found.invocation, Invocation::Pixel(..) | Invocation::PixelFromBottom(..))
        && found.draw.live_programs().iter().filter(is_other).flat_map(|it| it.facts()).any(|it| it.uses("isinf"))
}

fn check(found: &Undefined) -> Option<Diagnosis> {
    let description = &found.description;
    let (result, severity) = match found.site.fault {
        Fault::ByZero if description.is_integer => ("so its result is undefined", Severity::Error),
        Fault::ByZero => ("which gives NaN", Severity::Error),
        Fault::InfiniteQuotient if is_expected_later(found) => ("which gives an infinity", Severity::Note),
        Fault::InfiniteQuotient => ("which gives an infinity", Severity::Warning),
        _ => return None,
    };
    let (divisor, least) = (description.operands.get(1)?, if description.is_integer { "1" } else { "1e-6" });
    let message = format!("`{}` divides {} by zero, {result}", description.text, found.value(0));
    let help = format!(
        "correct the input, test `{divisor}` first, or keep it away from zero, as with max({divisor}, {least})"
    );
    Some(found.diagnosis(message, [found.operand_is(0, 0), found.operand_is(1, 1)]).help(help).severity(severity))
}
