use super::replacements::replacement;
use crate::rules::general::availability::is_legacy;
use crate::rules::prelude::*;

rule! {
    /// The program uses the fixed-function pipeline, which only a compatibility profile has.
    ///
    /// It works here. It does not in a core profile, in OpenGL ES 2.0 or later, or in WebGL, and on macOS it limits
    /// the program to GL 2.1. The note is given once, for the first frame.
    ///
    /// ## Fix
    /// None is needed. To port the program, use buffers and shaders in place of these calls.
    ///
    /// ## Example
    /// ```diff compat45
    /// -glLoadIdentity();
    ///  EACH_FRAME {}
    /// ```
    /// > glLoadIdentity is deprecated
    "deprecated-call": Note,
    OnFrame(check),
}

fn check(view: &View) -> Vec<Diagnosis> {
    if view.history.frame > 1 || !view.profile().gl(3, 0) {
        return Vec::new();
    }
    let calls = view.history.last.iter().flatten();
    let legacy: Vec<&Past> = calls.filter(|past| is_legacy(&[past.call().func().info().availability()])).collect();
    let diagnosis =
        |first: &&Past| {
            let (part, instead) = replacement(first.call().family());
            let others = legacy.len() - 1;
            Diagnosis::new(format!("{} is deprecated: a core profile does not have {part}", first.func))
                .note_if((others > 0).then(|| {
                    format!("the first frame also makes {} of deprecated call", counted(others, "other kind"))
                }))
                .at(first)
                .help(format!("to port the program, {instead}"))
        };
    legacy.iter().min_by_key(|past| past.order).map(diagnosis).into_iter().collect()
}
