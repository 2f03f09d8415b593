use crate::rules::prelude::*;

rule! {
    /// `glBindAttribLocation` or `glBindFragDataLocation` is given a location or a name that it cannot bind.
    ///
    /// Locations are small numbers, counted from 0, and names that start with `gl_` are built in.
    ///
    /// ## Fix
    /// Pass a location below the limit, and the name of a variable that the shader declares.
    ///
    /// ## Example
    /// ```diff core33
    /// -glBindFragDataLocation(glCreateProgram(), GL_COLOR_ATTACHMENT0, "colour");
    /// +glBindFragDataLocation(glCreateProgram(), 0, "colour");
    /// ```
    /// > `colour` cannot have location 36064
    ///
    /// ```diff core33
    /// -glBindFragDataLocation(glCreateProgram(), 0, "gl_FragColor");
    /// +glBindFragDataLocation(glCreateProgram(), 0, "colour");
    /// ```
    /// > `gl_FragColor` cannot be given a location: names that start with `gl_` are reserved
    "bad-location-binding": Error,
    OnFailure(
        &[Family::BindAttribLocation, Family::BindFragDataLocation, Family::BindFragDataLocationIndexed],
        &[GL_INVALID_VALUE, GL_INVALID_OPERATION],
        check,
    ),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let variable = failure.text_at(call.pointer(Arg::Name)?)?;
    if failure.error == GL_INVALID_OPERATION {
        let message = format!("`{variable}` cannot be given a location: names that start with `gl_` are reserved");
        return variable.starts_with("gl_").then(|| Diagnosis::new(message).help("bind only variables of your own"));
    }
    let location = call.uint([Arg::Color, Arg::ColorNumber, Arg::Index])?;
    let limit_name = match (call.family(), call.uint(Arg::Index)) {
        (Family::BindAttribLocation, _) => GL_MAX_VERTEX_ATTRIBS,
        (_, None | Some(0)) => GL_MAX_DRAW_BUFFERS,
        (_, Some(1)) => GL_MAX_DUAL_SOURCE_DRAW_BUFFERS,
        (_, Some(index)) => {
            let message = format!("`{variable}` cannot have index {}: blending has only inputs 0 and 1", index as i32);
            return Some(Diagnosis::new(message).help("pass 0, or 1 for the second source of dual-source blending"));
        }
    };
    let limit = failure.uint(limit_name).filter(|&limit| location >= limit)?;
    let is_attachment = (GL_COLOR_ATTACHMENT0..=GL_COLOR_ATTACHMENT31).contains(&location);
    Some(
        Diagnosis::new(format!(
            "`{variable}` cannot have location {}: {} is {limit}",
            location as i32,
            name(limit_name)
        ))
        .note_if(is_attachment.then(|| format!("{location} is the enumerant {}", name(location))))
        .help(format!("pass a number below {limit}")),
    )
}
