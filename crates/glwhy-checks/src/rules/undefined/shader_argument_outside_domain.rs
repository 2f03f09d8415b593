use crate::evidence::Undefined;
use crate::rules::prelude::*;
use glwhy_glsl::sanitize::Fault;

rule! {
    /// A shader gives a built-in function a value for which it has no result, and that reaches an output.
    ///
    /// `sqrt`, `pow` and `log` of a negative number, `acos` past 1 and `normalize` of a zero vector give NaN on most
    /// drivers, and something harmless on a few. NaN shows as black or white dots, and a blur spreads it into blocks.
    /// Rounding is enough to cause it: the dot product of two unit vectors can be 1.0000001. Many compilers multiply out a
    /// constant whole power, so that is a warning.
    ///
    /// ## Fix
    /// Correct the input, or keep the argument in range with `max` or `clamp`.
    ///
    /// ## Example
    /// ```diff core33
    /// -use_colour("", "vec4(sqrt(uv.x - 0.4), 0.5, 0.5, 1.0)");
    /// +use_colour("", "vec4(sqrt(max(uv.x - 0.4, 0.0)), 0.5, 0.5, 1.0)");
    ///  triangle();
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > `sqrt(uv.x - 0.4)` takes the square root of a negative number
    "shader-argument-outside-domain": Error,
    OnUndefined(check),
}

fn check(found: &Undefined) -> Option<Diagnosis> {
    let (text, function) = (&found.description.text, found.description.function);
    let (first, value) = (found.description.operands.first()?, found.value(0));
    let mut facts = vec![found.operand_is(0, 0)];
    let keep_above =
        |least| format!("correct the input, or keep the argument from going below {least}: max({first}, {least})");
    let (what, help) = match found.site.fault {
        Fault::Negative if function.starts_with("log") => {
            (format!("takes the logarithm of a negative number, {value}"), keep_above("1e-6"))
        }
        Fault::Negative if function == "sqrt" => {
            (format!("takes the square root of a negative number, {value}"), keep_above("0.0"))
        }
        Fault::Negative => (format!("takes the square root of a negative number, {value}"), keep_above("1e-6")),
        Fault::LogOfZero => {
            facts = vec![Some(format!(
                "{}`{first}` is 0",
                if found.description.have_components[0] { "a component of " } else { "" }
            ))];
            ("takes the logarithm of zero".to_owned(), keep_above("1e-6"))
        }
        Fault::Power if found.operands[0] < 0.0 => {
            facts.push(found.operand_is(1, 1));
            let help = format!(
                "GLSL has no power of a negative number, even a whole one: use max({first}, 0.0) or abs({first}), or multiply it out"
            );
            (format!("raises a negative number, {value}, to a power"), help)
        }
        Fault::Power => {
            facts.push(found.operand_is(1, 1));
            (
                format!("raises zero to the power {}", found.value(1)),
                "keep the exponent above 0, or the base".to_owned(),
            )
        }
        Fault::OutsideDomain if function == "acosh" => {
            (format!("is given {value}, which is below 1"), keep_above("1.0"))
        }
        Fault::OutsideDomain => {
            let (limit, range) =
                if function == "atanh" { ("0.9999", "not between -1 and 1") } else { ("1.0", "outside -1 to 1") };
            (
                format!("is given {value}, which is {range}"),
                format!("correct the input, or use clamp({first}, -{limit}, {limit})"),
            )
        }
        Fault::AngleOfNothing => {
            facts.clear();
            (
                "asks for the angle of (0, 0): both arguments are zero".to_owned(),
                "test for that point first, and choose an angle".to_owned(),
            )
        }
        Fault::ZeroVector => {
            facts = vec![Some(format!("`{first}` has length 0"))];
            (
                "normalises a vector of length zero".to_owned(),
                "correct the input, or test the vector's length first".to_owned(),
            )
        }
        Fault::SingularMatrix => {
            facts = vec![Some(format!("the determinant of `{first}` is 0"))];
            (
                "inverts a singular matrix, which has no inverse".to_owned(),
                "look for a scale of zero, or a matrix that was never filled in".to_owned(),
            )
        }
        Fault::Overflow if function.starts_with("exp") => {
            let message = format!("`{text}` overflows to infinity: it is given {value}");
            let help = format!("limit the argument, as with min({first}, 80.0)");
            return Some(found.diagnosis(message, facts).help(help).severity(Severity::Warning));
        }
        Fault::Overflow => ("divides by the square root of zero".to_owned(), keep_above("1e-6")),
        _ => return None,
    };
    let usual = if matches!(found.site.fault, Fault::LogOfZero | Fault::Overflow) { "an infinity" } else { "NaN" };
    let diagnosis =
        found.diagnosis(format!("`{text}` {what}, so its result is undefined: often {usual}"), facts).help(help);
    let is_squared =
        function == "pow" && found.description.operands[1].parse::<f32>().is_ok_and(|it| it.fract() == 0.0);
    Some(if is_squared { diagnosis.severity(Severity::Warning) } else { diagnosis })
}
