use crate::rules::prelude::*;

rule! {
    /// A program is put in use, and nothing has asked whether any link worked.
    ///
    /// A failed compile or link raises no GL error. This one worked, but on another driver it may not, and the
    /// program would then draw nothing and say nothing.
    ///
    /// ## Fix
    /// Read `GL_LINK_STATUS` with `glGetProgramiv`, and print `glGetProgramInfoLog` if it is false.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint made = glCreateProgram();
    ///  glAttachShader(made, shader(GL_VERTEX_SHADER, VERTEX));
    ///  glAttachShader(made, shader(GL_FRAGMENT_SHADER, FRAGMENT));
    ///  glLinkProgram(made);
    /// +GLint linked;
    /// +glGetProgramiv(made, GL_LINK_STATUS, &linked);
    ///  glUseProgram(made);
    /// ```
    /// > program 1 is put in use, but its link status was never read
    "link-status-never-read": Note,
    OnSuccess(&[Family::UseProgram], check),
}

fn check(success: &Success) -> Option<Diagnosis> {
    // The getters of `GL_ARB_shader_objects` are in no family, so history cannot tell whether they were called.
    let is_seen = success.history.is_complete && success.call.function.func == Func::UseProgram;
    let program = success.program_of(&success.call).filter(|_| is_seen)?;
    let link = program.last_link()?;
    let asked = success.history.last_of(&[Family::GetProgramiv, Family::GetProgramInfoLog]);
    (link.context == success.history.context && asked.is_none_or(|asked| link.is_after(asked))).then(|| {
        Diagnosis::new(format!("{program} is put in use, but its link status was never read"))
            .related(link, "linked here")
            .help("read GL_LINK_STATUS with glGetProgramiv, and print the info log if it is false")
    })
}
