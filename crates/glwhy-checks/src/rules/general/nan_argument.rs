use crate::rules::prelude::*;
use Family as F;

rule! {
    /// A number given to GL is NaN, "not a number".
    ///
    /// GL raises no error, and the result is undefined. In a matrix, a NaN spreads to every vertex and nothing is
    /// drawn. It comes from 0 divided by 0, the square root of a negative number, or normalising a zero vector.
    ///
    /// ## Fix
    /// Find the first computation that gives NaN. A window size or a time step that is still 0 is the usual one.
    ///
    /// ## Example
    /// ```diff compat21
    ///  float distance = 0.0f, time = 0.0f;
    /// -glTranslatef(distance / time, 0.0f, 0.0f);
    /// +glTranslatef(time > 0.0f ? distance / time : 0.0f, 0.0f, 0.0f);
    /// ```
    /// > `x` is NaN in glTranslatef
    ///
    /// ```diff compat21
    ///  float model[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, zero = 0.0f;
    /// -model[5] = zero / zero;
    ///  glLoadMatrixf(model);
    /// ```
    /// > `m[5]` is NaN in glLoadMatrixf
    ///
    /// ```diff core33
    ///  float tint[3] = {1, 1, 1}, zero = 0.0f;
    /// -tint[2] = zero / zero;
    ///  glVertexAttrib3fv(1, tint);
    /// ```
    /// > `v[2]` is NaN in glVertexAttrib3fv
    "nan-argument": Warning,
    OnSuccess(TAKE_FLOATS, check),
}

/// Uniforms are judged when a draw reads them.
#[rustfmt::skip]
const TAKE_FLOATS: &[Family] = &[
    F::AlphaFunc, F::BlendColor, F::ClearColor, F::ClearDepth, F::DepthRange, F::Fog, F::Frustum, F::Light, F::LineWidth,
    F::LoadMatrix, F::Material, F::MultMatrix, F::Ortho, F::PointSize, F::PolygonOffset, F::Rotate, F::SampleCoverage,
    F::SamplerParameter, F::Scale, F::TexParameter, F::Translate, F::VertexAttrib, F::ViewportIndexedf,
];

/// The numbers behind a call's pointer, where their count is known.
fn array(success: &Success) -> Option<Vec<f64>> {
    let call = &success.call;
    let count = match call.uint(Arg::Pname) {
        None if call.family() == F::VertexAttrib => call.name().chars().find_map(|it| it.to_digit(5))? as usize,
        None => 16,
        Some(
            GL_AMBIENT..=GL_POSITION | GL_EMISSION | GL_AMBIENT_AND_DIFFUSE | GL_FOG_COLOR | GL_TEXTURE_BORDER_COLOR,
        ) => 4,
        Some(_) => 1,
    };
    let address = call.pointer([Arg::M, Arg::Params, Arg::Param, Arg::V])?;
    match call.func().name().trim_end_matches('v').chars().last()? {
        'f' => Some(success.uints_at(address, count)?.into_iter().map(|word| f32::from_bits(word).into()).collect()),
        'd' => {
            let bytes = success.driver.memory(address, count * size_of::<f64>())?;
            Some(bytes.as_chunks().0.iter().map(|word| f64::from_ne_bytes(*word)).collect())
        }
        _ => None,
    }
}

fn check(success: &Success) -> Option<Diagnosis> {
    let (call, params) = (&success.call, success.call.function.params);
    let scalar = (0..params.len()).find(|&at| call.float_at(at).is_nan()).map(|at| params[at].name.to_owned());
    let element = || Some(format!("{}[{}]", params.last()?.name, array(success)?.iter().position(|it| it.is_nan())?));
    Some(
        Diagnosis::new(format!("`{}` is NaN in {}", scalar.or_else(element)?, call.name()))
            .note("GL accepts a NaN (not a number), and whatever depends on it is undefined")
            .help("look for 0 divided by 0, or a zero vector that is normalised, where the value is computed")
            .about(Subject::Topic("NaN", 0)),
    )
}
