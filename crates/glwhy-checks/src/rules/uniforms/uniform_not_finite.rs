use crate::rules::prelude::*;
use crate::state::{Matrix, Number, Program, Uniform, is_certainly_used};

rule! {
    /// A uniform holds NaN, or a matrix holds infinity.
    ///
    /// Whatever the shader computes from it is NaN too: vertices vanish, and colours are usually black. NaN comes from
    /// dividing zero by zero, as in normalising a vector of no length, or a look-at along the up vector. Where the
    /// shader may not reach the uniform, this is a note.
    ///
    /// ## Fix
    /// Find the division on the CPU that makes the value, at the line that the finding points to.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  int width = 600, height = 800;
    /// -float aspect = width / height;
    /// +float aspect = (float)width / height;
    ///  set_perspective(use(TRANSFORMED, FRAGMENT), "transform", 1.0f, aspect, 0.1f, 10.0f);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the matrix `transform` holds infinity
    "uniform-not-finite": Warning,
    OnDraw(|draw| draw.find_in_programs(check)),
    OnDispatch(|draw| draw.find_in_programs(check)),
}

fn check(program: &Program) -> Option<Diagnosis> {
    let floats =
        program.all_uniforms().filter(|it| it.glsl_type.opaque.is_none() && it.glsl_type.number == Number::Float);
    let spoilt = floats.filter_map(|uniform| Some((uniform, fault(&uniform)?)));
    let is_read = |it: &Uniform| program.any_shader(it.root_name(), is_certainly_used);
    let (uniform, what, is_read) = spoilt.map(|(it, what)| (it, what, is_read(&it))).min_by_key(|it| !it.2)?;
    let matrix = uniform.matrix();
    let (kind, values) = if matrix.is_some() { ("matrix", "its rows are") } else { ("uniform", "its value is") };
    let diagnosis = Diagnosis::new(format!("the {kind} {uniform} holds {what}"))
        .note(format!("{values} {}", uniform.value_text()?))
        .note_if(matrix.as_ref().and_then(origin))
        .help("look for a division by zero where the value is computed, such as normalising a vector of no length");
    Some(uniform.blame(diagnosis).provisional_or_note(is_read))
}

fn fault(uniform: &Uniform) -> Option<&'static str> {
    let values = uniform.values()?;
    let has_infinity = uniform.glsl_type.columns > 1 && values.iter().any(|value| value.is_infinite());
    if values.iter().any(|value| value.is_nan()) {
        Some("NaN (not a number)")
    } else {
        has_infinity.then_some("infinity")
    }
}

/// What the place of the bad numbers tells.
fn origin(matrix: &Matrix) -> Option<&'static str> {
    let finite_rows = [0, 1, 2, 3].map(|row| (0..4).all(|column| matrix.at(column, row).is_finite()));
    Some(match (matrix.perspective(), finite_rows) {
        (Some(_), [false, true, true, true]) if matrix.at(0, 0).is_infinite() => {
            "it is a perspective projection for an aspect ratio of 0, which width / height gives in integer division"
        }
        (Some(_), [false, true, true, true]) => "it is a perspective projection whose aspect ratio is NaN, as 0 / 0 is",
        (Some(_), [false, false, true, true]) => "it is a perspective projection with no valid field of view",
        (_, [true, true, false, true]) => {
            "only the depth row is spoilt, as in a projection whose near and far planes are equal"
        }
        (None, [false, false, true, true]) if matrix.at(0, 0).is_nan() => {
            "only the x and y rows are spoilt, as in a look-at matrix whose direction is parallel to its up vector"
        }
        _ => return None,
    })
}
