use crate::rules::prelude::*;

rule! {
    /// A debug filter mutes the driver's error messages.
    ///
    /// The program listens to debug output, but its last filter turns off the messages that report GL errors, so its
    /// callback stays silent when a call fails. glwhy's own findings do not depend on the filter.
    ///
    /// A program may want only its own messages, so this is a note.
    ///
    /// ## Fix
    /// Mute only what is noise, such as `GL_DEBUG_SEVERITY_NOTIFICATION`, or turn `GL_DEBUG_TYPE_ERROR` on again last.
    ///
    /// ## Example
    /// ```diff core45
    /// -glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DEBUG_SEVERITY_HIGH, 0, NULL, GL_FALSE);
    /// +glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DEBUG_SEVERITY_NOTIFICATION, 0, NULL, GL_FALSE);
    ///  EACH_FRAME {}
    /// ```
    /// > this filter mutes GL's error messages
    "debug-errors-muted": Note,
    OnFrame(check),
}

fn check(view: &View) -> Vec<Diagnosis> {
    let covers_errors = |past: &&Past| {
        let call = past.call();
        let takes_in = |param, value| [Some(GL_DONT_CARE), Some(value)].contains(&call.uint(param));
        call.int(Arg::Count) == Some(0)
            && takes_in(Arg::Source, GL_DEBUG_SOURCE_API)
            && takes_in(Arg::Type, GL_DEBUG_TYPE_ERROR)
            && takes_in(Arg::Severity, GL_DEBUG_SEVERITY_HIGH)
    };
    let filter = view.history.last(Family::DebugMessageControl).filter(covers_errors);
    let muting = filter.filter(|past| past.call().uint(Arg::Enabled) == Some(0));
    let diagnosis = |past| {
        Diagnosis::new("this filter mutes GL's error messages, so debug output says nothing when a call fails")
            .note("glDebugMessageControl is given GL_FALSE, and no later filter enables them again")
            .at(past)
            .help("mute only the noise, or enable GL_DEBUG_TYPE_ERROR again afterwards")
    };
    muting.map(diagnosis).into_iter().collect()
}
