use crate::rules::prelude::*;

rule! {
    /// A program's resources are asked for a property that their kind does not have.
    ///
    /// Each interface has its own properties: a uniform has a `GL_LOCATION`, and a block a `GL_BUFFER_BINDING`. One
    /// wrong property spoils the whole call.
    ///
    /// ## Fix
    /// Ask only for what the table in the reference page of `glGetProgramResource` lists for that interface.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint made = program(VERTEX, PAINTED);
    /// -GLenum property = GL_LOCATION;
    /// +GLenum property = GL_BUFFER_BINDING;
    ///  GLint value;
    ///  glGetProgramResourceiv(made, GL_UNIFORM_BLOCK, 0, 1, &property, 1, NULL, &value);
    /// ```
    /// > the resources of GL_UNIFORM_BLOCK have no GL_LOCATION
    "property-not-of-interface": Error,
    OnFailure(&[Family::GetProgramResourceiv, Family::GetProgramInterfaceiv], &[GL_INVALID_OPERATION], check),
    OnFailure(&[Family::GetProgramResourceiv], &[GL_INVALID_VALUE], check_none),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (program, interface) = (call.uint(Arg::Program)?, call.uint(Arg::ProgramInterface)?);
    // Where the driver answers for the interface at all, a refusal is about the property.
    failure.ask(Func::GetProgramInterfaceiv, &[program, interface, GL_ACTIVE_RESOURCES])?;
    let property = match call.uint(Arg::Index) {
        None => call.uint(Arg::Pname)?,
        Some(index) => {
            let all = failure
                .uints_at(call.pointer(Arg::Props)?, usize::try_from(call.int(Arg::PropCount)?).ok()?.min(64))?;
            all.into_iter()
                .find(|&it| failure.ask(Func::GetProgramResourceiv, &[program, interface, index, it]).is_none())?
        }
    };
    let message = format!("the resources of {} have no {}", name(interface), name(property));
    Some(Diagnosis::new(message).help("ask only for the properties of this interface"))
}

fn check_none(failure: &Failure) -> Option<Diagnosis> {
    (failure.call.int(Arg::PropCount)? == 0).then(|| {
        Diagnosis::new(format!(
            "`propCount` is 0 in {}, but it must ask for at least one property",
            failure.call.name()
        ))
        .help("pass the number of elements of `props`")
    })
}
