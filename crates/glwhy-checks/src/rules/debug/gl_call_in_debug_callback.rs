use crate::rules::prelude::*;

rule! {
    /// The program's debug callback calls a GL function.
    ///
    /// The callback runs inside the driver, perhaps on one of the driver's own threads. What a GL call does there is
    /// undefined: it may return nonsense, deadlock or crash.
    ///
    /// ## Fix
    /// Only print or store the message in the callback, and act on it afterwards.
    ///
    /// ## Example
    /// ```diff core45
    ///  void heard(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const char *text,
    ///             const void *user) {
    /// -    printf("%s (error %u)\n", text, glGetError());
    /// +    printf("%s\n", text);
    ///  }
    ///
    ///  glEnable(GL_DEBUG_OUTPUT);
    ///  glDebugMessageCallback(heard, NULL);
    ///  glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, 1, GL_DEBUG_SEVERITY_HIGH, -1, "hello");
    /// ```
    /// > glGetError is called inside the debug callback, where any GL call is undefined
    "gl-call-in-debug-callback": Error,
}

pub fn diagnosis(call: &Call) -> Diagnosis {
    Diagnosis::new(format!("{} is called inside the debug callback, where any GL call is undefined", call.name()))
        .help("only print or store the message in the callback, and make GL calls after it has returned")
}
