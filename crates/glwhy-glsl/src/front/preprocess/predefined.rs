//! The macros that a shader has without defining them.

use crate::language::Version;

/// Whether the driver defines a macro.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub name: &'a str,
    pub version: Version,
    /// Those that have taken effect so far.
    pub directives: &'a [String],
    /// The likelier answer.
    pub guess: bool,
}

/// Gives `None` if it cannot tell.
pub(crate) type Answerer<'a> = &'a mut dyn FnMut(&Question) -> Option<bool>;

/// GLSL reserves the first for the driver. NVIDIA's compiler also uses the second.
const PREFIXES: [&str; 2] = ["GL_", "__GLSL_"];

/// Whether only the driver knows if this macro is defined.
pub(super) fn is_the_drivers(name: &str) -> bool {
    name != "GL_ES" && PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// A quick test that spares most shaders a run of the preprocessor.
pub(in crate::front) fn may_ask(text: &str) -> bool {
    let is_tested = |(at, _)| {
        let is_es = text[at..].strip_prefix("GL_ES").is_some_and(|rest| !rest.starts_with(['_', 'S']));
        !is_es && !text[..at].ends_with("extension ")
    };
    PREFIXES.iter().any(|prefix| text.contains(prefix) && text.match_indices(prefix).any(is_tested))
}

impl<'a> Question<'a> {
    pub(super) fn new(name: &'a str, version: Version, directives: &'a [String]) -> Self {
        let words = |line: &'a String| line.split([' ', ':']);
        let guess = match name {
            "GL_FRAGMENT_PRECISION_HIGH" => version.at_least(130, 100),
            "GL_core_profile" | "GL_compatibility_profile" => {
                let is_compatible =
                    directives.first().is_some_and(|line| words(line).any(|word| word == "compatibility"));
                !version.es && version.number >= 150 && is_compatible == (name == "GL_compatibility_profile")
            }
            _ => directives.iter().any(|line| words(line).nth(1) == Some(name)),
        };
        Self { name, version, directives, guess }
    }
}
