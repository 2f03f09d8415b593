use crate::history::Lookup;
use crate::rules::prelude::*;
use crate::state::{Program, Setter};

rule! {
    /// A uniform's location is used with another program than the one it was looked up in.
    ///
    /// Each program numbers its own uniforms, even where the names are the same, and `glUniform*` acts on the program
    /// in use. If that program has a uniform of the same type at that location, it takes the value with no error.
    ///
    /// ## Fix
    /// Call `glUseProgram` before `glUniform*`, and look each uniform up in every program that has it.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint tinted = program(VERTEX, TINTED);
    ///  use_plain();
    /// +glUseProgram(tinted);
    ///  glUniform4f(glGetUniformLocation(tinted, "tint"), 1, 0.5, 0, 1);
    /// ```
    /// > location 0 was looked up as `tint` in program
    ///
    /// ```diff core33
    ///  GLuint tinted = program(VERTEX, TINTED);
    ///  use(VERTEX, "#version 330\n uniform vec4 sky; out vec4 colour; void main() { colour = sky; }");
    /// +glUseProgram(tinted);
    ///  glUniform4f(glGetUniformLocation(tinted, "tint"), 1, 0.5, 0, 1);
    /// ```
    /// > where it is `sky`
    "location-of-other-program": Error,
    OnFailure(&[Family::Uniform], &[GL_INVALID_OPERATION], check_refused),
    OnSuccess(&[Family::Uniform], check_accepted),
}

fn check_refused(failure: &Failure) -> Option<Diagnosis> {
    let (call, program) = (&failure.call, failure.program_of(&failure.call)?);
    let (location, setter) = (call.int(Arg::Location)? as i32, Setter::of(call)?);
    let here = program.uniform_at(location);
    if here.is_some_and(|(uniform, _)| setter.fits(uniform.glsl_type)) {
        return None;
    }
    let (origin, lookup) = failure.origins_of_location(call).into_iter().next()?;
    let is_plain = here.is_none() || program.lookup_at(location).is_none() || failure.was_just_made(&lookup.past);
    (origin.name != program.name && is_plain).then(|| describe(&program, &origin, lookup, call))
}

fn check_accepted(success: &Success) -> Option<Diagnosis> {
    let (call, history) = (&success.call, success.history);
    let location = call.int(Arg::Location).filter(|&it| it >= 0 && history.is_complete)? as i32;
    let program = success.program_of(call)?;
    let is_foreign = match program.lookup_at(location) {
        // A program that looks a location up for each call shows which program it means.
        Some(own) => {
            let set = program.history()?.part(Part::Uniform(location))?;
            let last = history.last(Family::GetUniformLocation).filter(|last| success.was_just_made(last))?;
            set.order == own.past.order + 1 && last.call().uint(Arg::Program) != Some(program.name)
        }
        // Locations also come from the shader's text, and from questions whose answers history does not keep.
        None => history.last_of(&[Family::GetProgramResourceiv, Family::GetProgramResourceLocation]).is_none(),
    };
    let (uniform, _) = is_foreign.then(|| program.uniform_at(location))?.filter(|it| it.1 == 0)?;
    if program.shaders().is_empty() || uniform.may_have_layout("location") || uniform.root_name() != uniform.name() {
        return None;
    }
    let (origin, lookup) =
        success.origins_of_location(call).into_iter().next().filter(|it| it.0.name != program.name)?;
    if program.lookup_at(location).is_some() && !success.was_just_made(&lookup.past) {
        return None;
    }
    // With the same name in the same place, the call may well do what was meant on this driver.
    let is_lucky = crate::state::root_name(&lookup.name) == uniform.name();
    Some(describe(&program, &origin, lookup, call).severity(if is_lucky { Severity::Note } else { Severity::Warning }))
}

fn describe(program: &Program, origin: &Program, lookup: &Lookup, call: &Call) -> Diagnosis {
    let (view, location) = (program.view(), lookup.value);
    let there = match program.uniform_at(location) {
        Some((uniform, _)) => format!("where it is {uniform} ({})", uniform.glsl_type),
        None => "which has no uniform there".to_owned(),
    };
    let own = view.driver.location(Func::GetUniformLocation, program.name, &lookup.name).filter(|&it| it >= 0);
    let mut diagnosis = Diagnosis::new(format!(
        "location {location} was looked up as `{}` in {origin}, but {} acts on {program}, {there}",
        lookup.name,
        call.name()
    ))
    .related(&lookup.past, format!("looked up in {origin} here"))
    .related(view.history.set(Setting::Program).filter(|_| call.position(Arg::Program).is_none()), "put in use here")
    .help(format!("call glUseProgram with {origin} first, or look the uniform up in {program}"));
    if let Some(own) = own.filter(|&own| own != location) {
        diagnosis = diagnosis
            .note(format!("in {program}, `{}` is at location {own}", lookup.name))
            .about(program.uniform_subject(own));
    }
    if own == Some(location) { diagnosis } else { diagnosis.about(origin.uniform_subject(location)) }
}
