use super::lack::{feature, lacking, test_first, topic};
use super::ways_round;
use crate::Target;
use crate::rules::general::availability::{instead_in_es, is_legacy};
use crate::rules::legacy::replacements::replacement;
use crate::rules::prelude::*;
use glwhy_gl::Function;
use glwhy_gl::registry::FUNCTIONS;

rule! {
    /// A function is called that the target does not have.
    ///
    /// It works here because this driver grants more than was asked for. On the target the program fails to link, calls
    /// a null pointer, or gets an error. The functions of one feature are one finding.
    ///
    /// ## Fix
    /// Use the older function that the finding names, or test the version or extension first. Under `--target` such a
    /// test gives the target's answer.
    ///
    /// ## Example
    /// ```diff compat45 gl4.5
    /// -glPolygonOffsetClamp(1.0f, 1.0f, 0.0f);
    /// +glPolygonOffset(1.0f, 1.0f);
    /// ```
    /// > OpenGL 4.5 lacks glPolygonOffsetClamp: it needs OpenGL 4.6 or GL_ARB_polygon_offset_clamp
    ///
    /// ```diff es30 webgl2
    ///  buffer(GL_ARRAY_BUFFER, 4, NULL);
    /// -memset(glMapBufferRange(GL_ARRAY_BUFFER, 0, 4, GL_MAP_WRITE_BIT), 0, 4);
    /// -glUnmapBuffer(GL_ARRAY_BUFFER);
    /// +glBufferSubData(GL_ARRAY_BUFFER, 0, 4, "data");
    /// ```
    /// > WebGL 2 lacks glMapBufferRange
    "function-not-on-target": Error,
    OnTargetCall(|_| false, check),
}

fn check(success: &Success, target: &Target) -> Option<Diagnosis> {
    let (function, profile) = (success.call.function, success.profile());
    // The registry has gaps, so what it denies this driver too is not held against the target.
    if target.has_function(function) || !profile.offers(function.availability()) {
        return None;
    }
    let forms: Vec<&Function> = FUNCTIONS.iter().filter(|it| it.canonical == function.canonical).collect();
    let (names, left_out) = ([function.availability()], target.without.get(function.name).map(String::as_str));
    let feature = feature(&forms.iter().map(|it| it.availability()).collect::<Vec<_>>());
    let old = is_legacy(&names).then(|| replacement(function.family));
    let help = match forms.iter().find(|it| target.has_function(it)) {
        Some(other) => format!("call {}, which it has", other.name),
        None => (left_out.or(old.map(|it| it.1)))
            .or(ways_round::of_function(function.canonical))
            .or(instead_in_es(function.canonical).filter(|_| target.profile.is_es()))
            .or(feature.and_then(ways_round::of_feature))
            .map_or_else(|| test_first(target, &names), str::to_owned),
    };
    let reason = left_out.or(old.map(|it| it.0)).or(feature).unwrap_or(function.name);
    Some(lacking(target, function.name, &names, left_out).help(help).about(topic("target function", reason)))
}

/// For a call of a null pointer that could not be told to be a function of GL.
pub fn null_call(target: &Target, is_of_callee: bool) -> Diagnosis {
    let place = if is_of_callee { "at the end of a function that is called here" } else { "here" };
    Diagnosis::new(format!("the program dies {place}, calling a function pointer that is null"))
        .note(format!("a loader such as glad or GLEW leaves null each function that {target} lacks"))
        .help("if this is a call of GL, test the version or extension first; with -g, no optimisation and the source, glwhy names it")
}
