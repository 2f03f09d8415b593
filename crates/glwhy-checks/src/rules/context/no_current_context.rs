use crate::rules::prelude::*;

rule! {
    /// A GL function is called on a thread that has no current context.
    ///
    /// The call does nothing and raises no error, or it crashes. A context is current on one thread, from
    /// `glfwMakeContextCurrent` or its like until it is released or destroyed.
    ///
    /// A call that only asks, such as `glGetString`, is a note once a context has been made current: libraries use
    /// those to find out whether there is one. Deleting objects after the context is released or destroyed is one note
    /// too, since they go with their context.
    ///
    /// ## Fix
    /// Move the call to after the context is made current, before it is destroyed, and onto the thread that has it.
    /// Constructors and destructors of global objects run too early and too late.
    ///
    /// ## Example
    /// ```diff none
    /// -glEnable(GL_DEPTH_TEST);
    ///  start(CORE_33);
    /// +glEnable(GL_DEPTH_TEST);
    /// ```
    /// > glEnable(cap: GL_DEPTH_TEST) has no effect: it is called before any context is made current
    "no-current-context": Error,
}

/// Why a thread has no context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Situation {
    NoneYet,
    /// This thread had one.
    Released,
    /// This thread never had one, but another did.
    OtherThread,
}

pub fn diagnosis(call: &Call, situation: Situation) -> Diagnosis {
    let (cause, help) = match situation {
        Situation::NoneYet => (
            "it is called before any context is made current",
            "move it to after the call that makes the context current, such as glfwMakeContextCurrent",
        ),
        Situation::Released => (
            "no context is current, since this thread's was released or destroyed",
            "make a context current first, or move it to where one is",
        ),
        Situation::OtherThread => (
            "no context is current on this thread; the context was made current on another thread",
            "make GL calls only on the context's thread, or give this thread a shared context of its own",
        ),
    };
    Diagnosis::new(format!("{call} has no effect: {cause}")).label("no current context").help(help)
}

/// Whether a call is one that destructors make: it deletes, unbinds, or asks whether an object exists. Once that
/// `has_begun`, so are binding an object and unmapping it.
pub fn only_tidies(call: &Call, has_begun: bool) -> bool {
    let is_bind = call.name().starts_with("glBind") || call.family() == Family::UseProgram;
    let only_names_zero = call.objects().map(|(.., name)| name).max() == Some(0);
    ["glDelete", "glDetach", "glIs"].iter().any(|verb| call.name().starts_with(verb))
        || (is_bind && (only_names_zero || has_begun))
        || (has_begun && matches!(call.family(), Family::ActiveTexture | Family::UnmapBuffer))
}

/// For such a call, made after the context is gone.
pub fn tidying(call: &Call) -> Diagnosis {
    let mut diagnosis = Diagnosis::new("the program deletes objects after its context was released or destroyed")
        .note("these calls have no effect; the objects are freed with their context")
        .label("no current context")
        .help("to be tidy, delete them while the context is current, or not at all")
        .severity(Severity::Note);
    diagnosis.finding.function = Some(call.name().to_owned());
    diagnosis
}
