use crate::rules::prelude::*;

rule! {
    /// A debug callback is registered, but debug output is never turned on.
    ///
    /// `GL_DEBUG_OUTPUT` starts on only in a debug context. In any other the callback is never called, and its silence
    /// looks like a program without errors.
    ///
    /// ## Fix
    /// Call `glEnable(GL_DEBUG_OUTPUT)`, and ask for a debug context: some drivers say nothing without one.
    ///
    /// ## Example
    /// ```diff core45
    ///  void heard(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const char *text,
    ///             const void *user) {
    ///      puts(text);
    ///  }
    ///
    /// +glEnable(GL_DEBUG_OUTPUT);
    ///  glDebugMessageCallback(heard, NULL);
    ///  EACH_FRAME {}
    /// ```
    /// > the debug callback is never called: GL_DEBUG_OUTPUT is not enabled
    "debug-output-off": Warning,
    OnFrame(check),
}

fn check(view: &View) -> Vec<Diagnosis> {
    let (history, profile) = (view.history, view.profile());
    let registered =
        history.last(Family::DebugMessageCallback).filter(|past| past.call().pointer(Arg::Callback) != Some(0));
    let is_off = history.is_complete
        && (!profile.is_debug() || history.was_made_debug)
        && profile.offers_enum(GL_DEBUG_OUTPUT)
        && history.set(Setting::Capability(GL_DEBUG_OUTPUT)).is_none();
    let diagnosis = |past| {
        Diagnosis::new("the debug callback is never called: GL_DEBUG_OUTPUT is not enabled")
            .note("this is not a debug context, so debug output starts off, and no glEnable turns it on")
            .at(past)
            .help("call glEnable(GL_DEBUG_OUTPUT), and ask for a debug context")
            .provisional()
    };
    registered.filter(|_| is_off).map(diagnosis).into_iter().collect()
}
