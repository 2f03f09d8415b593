use super::feedback::{Phase, begin, phase, source};
use crate::rules::prelude::*;
use glwhy_glsl::ShaderStage;

rule! {
    /// A draw's primitives are not of the kind that transform feedback was begun for.
    ///
    /// Feedback is begun for points, lines or triangles, and every draw until it ends must give that kind. With a
    /// geometry or tessellation shader, what that shader outputs counts. OpenGL ES before 3.2 also needs the very
    /// same mode, and allows no indexed draw.
    ///
    /// ## Fix
    /// Begin it with the kind of primitive that is drawn, or end it before this draw.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *captured = "uv";
    ///  GLuint drawing = use(VERTEX, FRAGMENT);
    ///  glTransformFeedbackVaryings(drawing, 1, &captured, GL_INTERLEAVED_ATTRIBS);
    ///  glLinkProgram(drawing);
    ///  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer(GL_ARRAY_BUFFER, 64, NULL));
    ///  triangle();
    /// -glBeginTransformFeedback(GL_POINTS);
    /// +glBeginTransformFeedback(GL_TRIANGLES);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    ///  glEndTransformFeedback();
    /// ```
    /// > glDrawArrays draws GL_TRIANGLES, but transform feedback is active for GL_POINTS
    "feedback-mode-mismatch": Error,
    OnFailure(DRAWS, &[GL_INVALID_OPERATION], check),
}

const DRAWS: &[Family] = &[Family::DrawArrays, Family::DrawElements, Family::DrawTransformFeedback, Family::Begin];

fn captured_as(mode: u32) -> u32 {
    match mode {
        GL_POINTS => GL_POINTS,
        GL_LINES..=GL_LINE_STRIP | GL_LINES_ADJACENCY | GL_LINE_STRIP_ADJACENCY | GL_ISOLINES => GL_LINES,
        _ => GL_TRIANGLES,
    }
}

/// The stage that decides the primitives, if one does, and what it outputs.
fn last_stage_output(failure: &Failure) -> Option<(&'static str, u32)> {
    let program = source(failure)?;
    if program.shader(ShaderStage::Geometry).is_some() {
        return Some(("geometry", program.parameter(GL_GEOMETRY_OUTPUT_TYPE)? as u32));
    }
    program.shader(ShaderStage::TessEvaluation)?;
    let is_points = program.parameter(GL_TESS_GEN_POINT_MODE)? != 0;
    Some(("tessellation", if is_points { GL_POINTS } else { captured_as(program.parameter(GL_TESS_GEN_MODE)? as u32) }))
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, profile) = (&failure.call, failure.profile());
    let begin = begin(failure).filter(|_| phase(failure) == Phase::Running)?;
    let (wanted, mode) = (begin.call().uint(Arg::PrimitiveMode)?, call.uint(Arg::Mode)?);
    let spell = |mode| name_in(Group::PrimitiveType, mode);
    let is_strict = profile.is_es() && !profile.offers_enum(GL_GEOMETRY_SHADER);
    let (function, stage) = (call.name(), last_stage_output(failure));
    let output = stage.map_or(mode, |(_, output)| output);
    let diagnosis = if captured_as(output) != wanted || is_strict && mode != wanted {
        let gives = match stage {
            Some((stage, _)) => format!("the {stage} shader of this {function} outputs"),
            None => format!("{function} draws"),
        };
        Diagnosis::new(format!("{gives} {}, but transform feedback is active for {}", spell(output), spell(wanted)))
            .help(format!("begin it with {}, or end it before this draw", spell(captured_as(output))))
    } else if is_strict && (call.family() == Family::DrawElements || call.position(Arg::Indirect).is_some()) {
        Diagnosis::new(format!("{profile} does not allow {function} while transform feedback is active"))
            .help("draw with glDrawArrays, or end it before this draw")
    } else {
        return None;
    };
    Some(diagnosis.related(begin, format!("begun for {} here", spell(wanted))))
}
