use crate::rules::prelude::*;
use crate::state::{Opaque, Uniform};

rule! {
    /// Two samplers of different types read the same texture unit.
    ///
    /// GL refuses to draw then, even if the shader takes a branch that uses only one of them. Every sampler reads unit
    /// 0 until it is set, so the usual cause is one that was never set.
    ///
    /// ## Fix
    /// Give each sampler a unit of its own with `glUniform1i`, also those that a material does not use.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  texture_2d(4, 4);
    ///  GLuint made = use(VERTEX, "#version 330\n uniform sampler2D picture; uniform samplerCube sky; uniform bool shiny;"
    ///                            "in vec2 uv; out vec4 colour;"
    ///                            "void main() { colour = shiny ? texture(sky, uv.xyy) : texture(picture, uv); }");
    /// +glUniform1i(glGetUniformLocation(made, "sky"), 1);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > both read texture unit 0, which samplers of different types cannot share
    "sampler-types-share-unit": Error,
    OnFailure(super::super::programs::DRAWS, &[GL_INVALID_OPERATION], check),
    OnFailure(&[Family::DispatchCompute], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let programs = failure.programs_run_by(&failure.call);
    let uniforms = programs.iter().flat_map(|program| program.all_uniforms());
    let samplers = uniforms.filter(|it| matches!(it.glsl_type.opaque, Some(Opaque::Sampler { .. })));
    let units: Vec<(Uniform, u32)> = samplers.flat_map(|it| it.units().map(move |unit| (it, unit))).collect();
    let (first, second, unit) = units.iter().enumerate().find_map(|(at, &(first, unit))| {
        let rival = units[at..].iter().find(|it| it.1 == unit && it.0.glsl_type != first.glsl_type)?;
        Some((first, rival.0, unit))
    })?;
    let mut diagnosis = Diagnosis::new(format!(
        "{first} ({}) and {second} ({}) both read texture unit {unit}, which samplers of different types cannot share",
        first.glsl_type, second.glsl_type
    ));
    for sampler in [first, second] {
        let is_default = sampler.is_never_set() && !sampler.may_have_layout("binding");
        diagnosis = diagnosis
            .note_if(is_default.then(|| format!("{sampler} was never set, and a sampler starts on unit 0")))
            .related(sampler.set_by(), format!("{sampler} set here"))
            .about(sampler.subject());
    }
    Some(diagnosis.help("give each sampler a unit of its own with glUniform1i"))
}
