use crate::rules::prelude::*;
use crate::state::Program;
use glwhy_glsl::ShaderStage;

rule! {
    /// The programs of the bound pipeline cannot run together.
    ///
    /// A pipeline needs a vertex stage (and in OpenGL ES a fragment stage). Each of its programs must be separable
    /// and must serve all the stages that it was linked with. In ES, each input must match an output of the stage
    /// before.
    ///
    /// ## Fix
    /// Give each stage its program with `glUseProgramStages`. `glValidateProgramPipeline` checks the result.
    ///
    /// ## Example
    /// ```diff es31
    ///  const char *vertex = "#version 310 es\nvoid main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 9.0; }";
    ///  const char *fragment = "#version 310 es\nout lowp vec4 colour; void main() { colour = vec4(1); }";
    ///  GLuint pipeline;
    ///  glGenProgramPipelines(1, &pipeline);
    ///  glBindProgramPipeline(pipeline);
    /// +glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &vertex));
    ///  glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &fragment));
    ///  glDrawArrays(GL_POINTS, 0, 1);
    /// ```
    /// > program pipeline 1 cannot run: it has no program for the vertex stage
    "invalid-pipeline": Error,
    OnFailure(super::DRAWS, &[GL_INVALID_OPERATION], |failure| check(failure, failure.profile().is_es())),
    OnDraw(check_undefined),
}

/// Without a vertex stage, GL may draw nothing and raise no error.
fn check_undefined(draw: &Draw) -> Option<Diagnosis> {
    if draw.program().is_some() || draw.pipeline().is_none() || draw.pipeline_program(ShaderStage::Vertex).is_some() {
        return None;
    }
    check(draw, draw.profile().is_es() || draw.profile().is_core())
}

fn check(view: &View, needs_vertex_stage: bool) -> Option<Diagnosis> {
    let pipeline = view.pipeline().filter(|_| view.current_program().is_none())?;
    let stages = ShaderStage::ALL.into_iter().filter(|&stage| stage != ShaderStage::Compute);
    let stages: Vec<_> = stages.filter_map(|stage| Some((stage, view.pipeline_program(stage)?))).collect();
    let reason = missing_stage(view, &stages, needs_vertex_stage).or_else(|| misused_program(&stages));
    let reason = reason.or_else(|| view.profile().is_es().then(|| unmatched_input(&stages))?)?;
    let last = view.object(ObjectKind::ProgramPipeline, pipeline).and_then(|it| it.last(Family::UseProgramStages));
    Some(
        Diagnosis::new(format!("{} cannot run: {reason}", view.title(ObjectKind::ProgramPipeline, pipeline)))
            .related(last, "its stages were last set here")
            .related(view.history.set(Setting::ProgramPipeline), "bound here")
            .about(Subject::Call(Family::UseProgramStages))
            .help("give each stage a separable program with glUseProgramStages"),
    )
}

fn missing_stage(view: &View, stages: &[(ShaderStage, Program)], needs_vertex_stage: bool) -> Option<String> {
    let has = |stage| stages.iter().any(|it| it.0 == stage);
    let has_later_geometry = stages.iter().any(|it| it.0 != ShaderStage::Fragment);
    let profile = view.profile();
    let needed =
        [(ShaderStage::Vertex, needs_vertex_stage || has_later_geometry), (ShaderStage::Fragment, profile.is_es())];
    let (stage, _) = needed.into_iter().find(|&(stage, is_needed)| is_needed && !has(stage))?;
    Some(format!("it has no program for the {stage} stage"))
}

fn misused_program(stages: &[(ShaderStage, Program)]) -> Option<String> {
    stages.iter().enumerate().find_map(|(at, (stage, program))| {
        if program.parameter(GL_PROGRAM_SEPARABLE) == Some(0) {
            return Some(format!("{program} was linked again without GL_PROGRAM_SEPARABLE"));
        }
        let serves = |stage| stages.iter().any(|it| it.0 == stage && it.1.name == program.name);
        if let Some(unused) = program.stages().into_iter().find(|&stage| !serves(stage)) {
            return Some(format!("it uses the {stage} shader of {program}, but not that program's {unused} shader"));
        }
        let [(between, other), rest @ ..] = &stages[at + 1..] else { return None };
        (other.name != program.name && rest.iter().any(|it| it.1.name == program.name))
            .then(|| format!("the {between} shader of {other} comes between two stages of {program}"))
    })
}

fn unmatched_input(stages: &[(ShaderStage, Program)]) -> Option<String> {
    stages.windows(2).find_map(|pair| {
        let [(from, writer), (to, reader)] = pair else { return None };
        let (writes, reads) = (writer.shader(*from)?.facts()?, reader.shader(*to)?.facts()?);
        reads.inputs().filter(|input| input.is_used()).find_map(|input| {
            let (name, location, wanted) = (input.name(), input.layout_value("location"), input.type_name());
            let mut outputs = writes.outputs().filter(|it| it.layout_value("location") == location);
            match outputs.find(|it| location.is_some() || it.name() == name).map(|it| it.type_name()) {
                None => Some(format!("the {to} input `{name}` matches no output of the {from} shader")),
                Some(given) => (given != wanted)
                    .then(|| format!("the {to} input `{name}` is a {wanted}, but the {from} output is a {given}")),
            }
        })
    })
}
