use crate::rules::prelude::*;
use crate::state::{GlslType, Matrix, Number, Program, Uniform, number_text, vector_text};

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
    ///
    /// ```diff core33
    ///  triangle();
    ///  GLuint made = use_colour("uniform float weights[2];", "vec4(weights[0], weights[1], 0, 1)");
    ///  float weights[2] = {1, 0}, total = 0;
    /// -weights[1] /= total;
    ///  glUniform1fv(glGetUniformLocation(made, "weights"), 2, weights);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > the uniform `weights` holds NaN (not a number)
    "uniform-not-finite": Warning,
    OnDraw(|draw| draw.find_in_programs(check)),
    OnDispatch(|draw| draw.find_in_programs(check)),
}

fn check(program: &Program) -> Option<Diagnosis> {
    let floats =
        program.all_uniforms().filter(|it| it.glsl_type.opaque.is_none() && it.glsl_type.number == Number::Float);
    let spoilt = floats.filter_map(|uniform| {
        let (element, (what, values)) = (0..uniform.variable.size).find_map(|at| Some((at, fault(&uniform, at)?)))?;
        Some((uniform, element, what, values, is_read(&uniform, element)))
    });
    let (uniform, element, what, values, is_read) = spoilt.min_by_key(|it| !it.4)?;
    let GlslType { columns, rows, .. } = uniform.glsl_type;
    let matrix = (columns > 1).then(|| Matrix::new(columns, rows, &values));
    let (kind, values) = match (&matrix, &values[..]) {
        (Some(matrix), _) => ("matrix", format!("its rows are {matrix}")),
        (None, &[value]) => ("uniform", format!("its value is {}", number_text(value))),
        (None, values) => ("uniform", format!("its value is {}", vector_text(values.iter().copied()))),
    };
    let diagnosis = Diagnosis::new(format!("the {kind} {uniform} holds {what}"))
        .note_if((element > 0).then(|| format!("that is in its element {element}")))
        .note(values)
        .note_if(matrix.as_ref().and_then(origin))
        .help("look for a division by zero where the value is computed, such as normalising a vector of no length");
    let finite = uniform.element(element)?.into_iter().map(|value| if value.is_finite() { value } else { 0.75 });
    let trial = Trial::of([Change::uniform(&uniform, element, finite)]);
    let trial = if is_read { trial.or_if_unseen().untried(Untried::Warning) } else { trial };
    Some(uniform.blame(diagnosis).tried(trial))
}

/// The elements that a shader never reaches are often uploaded from memory that was never set.
fn is_read(uniform: &Uniform, element: u32) -> bool {
    let (program, name) = (uniform.program, uniform.root_name());
    let index = uniform.name()[name.len()..].strip_prefix('[').and_then(|rest| rest.split(']').next()?.parse().ok());
    match index.unwrap_or(element) {
        0 => program.certainly_uses(name),
        index => program.globals(name).any(|it| index < it.elements_certainly_used()),
    }
}

fn fault(uniform: &Uniform, element: u32) -> Option<(&'static str, Vec<f32>)> {
    let values = uniform.element(element)?;
    let has_infinity = uniform.glsl_type.columns > 1 && values.iter().any(|value| value.is_infinite());
    if values.iter().any(|value| value.is_nan()) {
        Some(("NaN (not a number)", values))
    } else {
        has_infinity.then_some(("infinity", values))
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
