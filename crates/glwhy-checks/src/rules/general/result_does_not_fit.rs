use crate::rules::prelude::*;
use Family as F;

rule! {
    /// A getter is told that its array is smaller than the result.
    ///
    /// The `glGetn*` functions take the array's size in bytes, and write nothing if the result would not fit.
    ///
    /// ## Fix
    /// Pass a larger array, and give its size in bytes, not in elements.
    ///
    /// ## Example
    /// ```diff compat45
    ///  GLubyte pattern[128];
    /// -glGetnPolygonStippleARB(32, pattern);
    /// +glGetnPolygonStippleARB(sizeof pattern, pattern);
    /// ```
    /// > `bufSize` is 32 in glGetnPolygonStippleARB, but the result takes 128 bytes
    "result-does-not-fit": Error,
    OnFailure(&[F::GetPolygonStipple, F::GetPixelMap, F::GetUniform], &[GL_INVALID_OPERATION], check),
}

/// A stipple has 32 by 32 bits.
const STIPPLE_BYTES: i64 = 128;

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let given = call.int(Arg::BufSize)?;
    let element_bytes = match call.func().name().trim_end_matches("ARB") {
        name if name.ends_with("usv") => 2,
        name if name.ends_with("dv") || name.ends_with("64v") => 8,
        _ => 4,
    };
    let needed = match call.family() {
        F::GetPixelMap => {
            let size_name = call.uint(Arg::Map)?.checked_add(GL_PIXEL_MAP_I_TO_I_SIZE - GL_PIXEL_MAP_I_TO_I)?;
            i64::from(failure.int(size_name)?) * element_bytes
        }
        F::GetUniform => {
            let program = failure.program_of(call)?;
            let (uniform, _) = program.uniform_at(call.int(Arg::Location)? as i32)?;
            i64::from(uniform.glsl_type.columns * uniform.glsl_type.rows) * element_bytes
        }
        _ => STIPPLE_BYTES,
    };
    (given < needed).then(|| {
        Diagnosis::new(format!("`bufSize` is {given} in {}, but the result takes {needed} bytes", call.name()))
            .help(format!("pass an array of at least {needed} bytes, and its size in bytes"))
    })
}
