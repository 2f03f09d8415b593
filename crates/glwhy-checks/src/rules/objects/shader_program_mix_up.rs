use super::names::{Fault, NAME_ERRORS, bad_name};
use crate::rules::prelude::*;

rule! {
    /// A shader is given where a program belongs, or a program where a shader does.
    ///
    /// Both are plain integers, and many functions come in one form for each. A shader is one compiled stage. A
    /// program is the stages linked together, and is what is used for drawing.
    ///
    /// ## Fix
    /// Pass the other object, or call the other form of the function.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint drawing = program(VERTEX, FRAGMENT);
    ///  char log[256];
    /// -glGetShaderInfoLog(drawing, sizeof log, NULL, log);
    /// +glGetProgramInfoLog(drawing, sizeof log, NULL, log);
    /// ```
    /// > is a program, not a shader
    ///
    /// ```diff core33
    ///  GLuint drawing = glCreateProgram(), vertex = shader(GL_VERTEX_SHADER, VERTEX);
    /// -glAttachShader(vertex, drawing);
    /// +glAttachShader(drawing, vertex);
    /// ```
    /// > as `program`, which is a shader, not a program
    "shader-program-mix-up": Error,
    OnFailure(&[], NAME_ERRORS, check),
}

/// Each function for shaders, and its like for programs.
const COUNTERPARTS: [(Func, Func); 4] = [
    (Func::GetShaderInfoLog, Func::GetProgramInfoLog),
    (Func::GetShaderiv, Func::GetProgramiv),
    (Func::DeleteShader, Func::DeleteProgram),
    (Func::CompileShader, Func::LinkProgram),
];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (named, Fault::OtherKind(actual)) = bad_name(failure)? else { return None };
    let (call, wanted) = (&failure.call, named.kind);
    let counterpart = COUNTERPARTS.iter().find_map(|&(one, other)| {
        [(one, other), (other, one)].into_iter().find(|pair| pair.0 == call.func()).map(|pair| pair.1)
    });
    let is_exchanged = call.object(actual).is_some_and(|other| failure.exists(wanted, other) == Some(true));
    let help = match counterpart {
        _ if is_exchanged => "pass the program first, then the shader".to_owned(),
        Some(counterpart) => format!("call {counterpart} for a {actual}"),
        None => format!("pass the name of the {wanted}"),
    };
    let title = failure.title(actual, named.name);
    let message = format!("{} is given {title} as {}, which is a {actual}, not a {wanted}", call.name(), named.role);
    let made = failure.object(actual, named.name).and_then(|object| object.made.as_ref());
    Some(
        Diagnosis::new(message)
            .note_if(is_exchanged.then_some("the arguments are exchanged: the other one is of the wrong kind too"))
            .related(made, format!("{title} was made here"))
            .help(help),
    )
}
