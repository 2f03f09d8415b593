use crate::rules::prelude::*;
use crate::state::{Setter, root_name};

rule! {
    /// A uniform's location was looked up before the program was linked again, and now means something else.
    ///
    /// Each link numbers the uniforms afresh. This shows when shaders are reloaded while the program runs.
    ///
    /// ## Fix
    /// Look the locations up again after every `glLinkProgram`.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint made = glCreateProgram(), vertex = shader(GL_VERTEX_SHADER, VERTEX);
    ///  glAttachShader(made, vertex);
    ///  glAttachShader(made, shader(GL_FRAGMENT_SHADER, TINTED));
    ///  glLinkProgram(made);
    ///  GLint tint = glGetUniformLocation(made, "tint");
    ///  glDetachShader(made, vertex);
    ///  glAttachShader(made, shader(GL_VERTEX_SHADER, TRANSFORMED));
    ///  glLinkProgram(made);
    /// +tint = glGetUniformLocation(made, "tint");
    ///  glUseProgram(made);
    ///  glUniform4f(tint, 1, 0.5, 0, 1);
    /// ```
    /// > location 0 was looked up as `tint` before program 1 was linked again
    "location-from-before-relink": Error,
    OnFailure(&[Family::Uniform], &[GL_INVALID_OPERATION], |failure| check(failure, &failure.call, true)),
    OnSuccess(&[Family::Uniform], |success| Some(check(success, &success.call, false)?.severity(Severity::Warning))),
}

fn check(view: &View, call: &Call, was_refused: bool) -> Option<Diagnosis> {
    let (program, location) = (view.program_of(call)?, call.int(Arg::Location).filter(|&it| it >= 0)? as i32);
    let (link, lookup) = (program.last_link()?, program.lookup_at(location)?);
    if !link.is_after(&lookup.past) {
        return None;
    }
    let now =
        view.driver.location(Func::GetUniformLocation, program.name, &lookup.name).filter(|&now| now != location)?;
    let here = program.uniform_at(location);
    let fits = here.zip(Setter::of(call)).is_some_and(|((uniform, _), setter)| setter.fits(uniform.glsl_type));
    if fits == was_refused
        || here.is_some_and(|it| it.0.may_have_layout("location") || it.0.name() == root_name(&lookup.name))
    {
        return None;
    }
    let name = &lookup.name;
    Some(
        Diagnosis::new(format!("location {location} was looked up as `{name}` before {program} was linked again"))
            .note(if now < 0 {
                format!("`{name}` is no longer active")
            } else {
                format!("`{name}` is now at location {now}")
            })
            .note_if(here.map(|(uniform, _)| format!("location {location} is now {uniform} ({})", uniform.glsl_type)))
            .related(&lookup.past, "looked up here")
            .related(link, "linked again here")
            .about(program.uniform_subject(now))
            .help("call glGetUniformLocation again after each link"),
    )
}
