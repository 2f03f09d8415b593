use crate::rules::prelude::*;

rule! {
    /// `glShaderSource` is given a null pointer in place of the text.
    ///
    /// This is what a function that reads a file returns when the file is not there. A relative path starts at the
    /// working directory, not at the program's own.
    ///
    /// ## Fix
    /// Check that the file was read before passing its text on.
    ///
    /// ## Example
    /// ```diff core33
    /// -const char *text = NULL;
    /// +const char *text = VERTEX;
    ///  glShaderSource(glCreateShader(GL_VERTEX_SHADER), 1, &text, NULL);
    /// ```
    /// > glShaderSource is given no text for shader 1: string 0 is NULL
    "shader-source-is-null": Error,
    OnFailure(&[Family::ShaderSource], &[GL_INVALID_VALUE, GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (shader, count) = (call.uint(Arg::Shader)?, usize::try_from(call.int(Arg::Count)?).ok()?);
    let what = match call.pointer(Arg::String)? {
        0 => "the array of strings".to_owned(),
        array => format!("string {}", failure.sizes_at(array, count.min(1024))?.iter().position(|&it| it == 0)?),
    };
    let title = failure.title(ObjectKind::Shader, shader);
    Some(
        Diagnosis::new(format!("{} is given no text for {title}: {what} is NULL", call.name()))
            .about(Subject::Object(ObjectKind::Shader, shader))
            .help("check that the shader's file was found and read"),
    )
}
