use crate::evidence::Undefined;
use crate::rules::prelude::*;
use glwhy_glsl::sanitize::Fault;

rule! {
    /// A `mediump` value of this run does not fit in 16 bits, and the picture changes when it is cut to them.
    ///
    /// Desktop drivers compute `mediump` with 32 bits, and most phones with 16. A float then ends at 65504, and above
    /// 2048 it has not even every whole number. The length of a vector overflows from 256 on, since its square does.
    /// An integer ends at 32767. The draw is repeated with the value as 16 bits hold it.
    ///
    /// ## Fix
    /// Declare the variable `highp`, or keep the value small: wrap a time in the program, or scale a vector down before
    /// taking its length.
    ///
    /// ## Example
    /// ```diff es20 es3.0
    /// -GLuint used = use_colour("uniform float time;", "vec4(fract(time + uv.x))");
    /// +GLuint used = use_colour("uniform highp float time;", "vec4(fract(time + uv.x))");
    ///  glUniform1f(glGetUniformLocation(used, "time"), 3000.3f);
    ///  triangle();
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > `time` is 3000.3, which mediump holds only in steps of 2 on the target
    "value-exceeds-mediump": Warning,
    OnUndefined(check),
}

fn check(found: &Undefined) -> Option<Diagnosis> {
    let (text, value, size) = (&found.description.text, found.value(0), found.operands.first()?.abs());
    let (is, flaw) = match found.site.fault {
        Fault::HalfLength => ("has a length of", "whose square overflows mediump's range of 65504".to_owned()),
        Fault::HalfPrecision if found.description.is_integer => {
            ("is", "which overflows the 16 bits of a mediump integer".into())
        }
        Fault::HalfPrecision if size > 65504.0 => ("is", "which overflows mediump's range of 65504".into()),
        Fault::HalfPrecision if size < 1.0 => ("is", "which underflows to 0 in mediump".into()),
        Fault::HalfPrecision => {
            ("is", format!("which mediump holds only in steps of {}", (size.log2().floor() - 10.0).exp2()))
        }
        _ => return None,
    };
    let is = if text.starts_with("length") || text.starts_with("distance") { "is" } else { is };
    let mut diagnosis =
        found.diagnosis(format!("`{text}` {is} {value}, {flaw} on the target"), [Some(format!("it {is} {value}"))]);
    // The note on a uniform would give its value again, with fewer digits.
    diagnosis.finding.notes.retain(|it| !it.starts_with(&format!("`{text}` is ")));
    Some(
        diagnosis
            .note("there, mediump has the precision of 16 bits")
            .help("declare it and what it is computed from as highp, or keep the value small"),
    )
}
