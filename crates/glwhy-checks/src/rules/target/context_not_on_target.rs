use crate::CONTEXT_TOPIC;
use crate::rules::prelude::*;
use glwhy_target::{Api, Request, Target};

rule! {
    /// The program asks for a context that the target would not grant, so it would not start there.
    ///
    /// The run goes on in the context that was asked for, and is judged against the target's nearest one. A
    /// program that has already fallen back from one refused version is refused this one too, and may fall back again.
    ///
    /// ## Fix
    /// Ask for a version and profile that the target has. macOS has a core profile of 3.2 to 4.1, and a legacy context
    /// of 2.1; it has no compatibility profile in between.
    ///
    /// ## Example
    /// ```diff none macos
    /// -start(CORE_45);
    /// +start(CORE_33);
    ///  glClear(GL_COLOR_BUFFER_BIT);
    /// ```
    /// > the program asks for OpenGL 4.5 core profile, which macOS would not grant
    "context-not-on-target": Error,
}

/// For a context that the program was given all the same.
pub fn diagnosis(request: Request, target: &Target) -> Diagnosis {
    let of_fallback = "if the program would then ask for less, make it start with that, to have its fallback checked";
    refusal(request, target)
        .note(of_fallback)
        .note(format!("the rest of the run is judged against {}", target.nearest(request)))
}

pub fn refusal(request: Request, target: &Target) -> Diagnosis {
    let (nearest, all) = (target.nearest(request), target.contexts.iter().map(|it| it.as_request()));
    let help = match (nearest.api, request.api) {
        (Api::Es, Api::Core | Api::Compatibility) => "ask for an OpenGL ES context there".to_owned(),
        _ => format!("ask for {} or an earlier version there", nearest.as_request()),
    };
    Diagnosis::new(format!("the program asks for {request}, which {} would not grant", target.title))
        .note(format!("{} has at most {}", target.title, listed(all, "or")))
        .help(help)
        .about(CONTEXT_TOPIC)
}
