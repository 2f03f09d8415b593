use super::prelude::*;
use crate::portability::uses::{Lack, lacks};
use glwhy_target::Api;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader is written in a version of GLSL that the target does not compile.
    ///
    /// Drivers on Linux and Windows take nearly every version in any context. A core context on macOS takes none below
    /// 1.40 or above 4.10, and OpenGL ES takes only its own. The finding also quotes what would have to change in the
    /// target's newest version.
    ///
    /// ## Fix
    /// Put the `#version` line in front of the shader when the program runs, and choose it by the context.
    ///
    /// ## Example
    /// ```diff core33 macos
    /// -shader(GL_VERTEX_SHADER, "#version 130\n" "void main() { gl_Position = vec4(0.0); }\n");
    /// +shader(GL_VERTEX_SHADER, "#version 150\n" "void main() { gl_Position = vec4(0.0); }\n");
    /// ```
    ///
    /// > macOS's 4.1 core context does not compile GLSL 1.30
    "shader-version-not-on-target": Error
};

pub(crate) fn check(ported: &Ported) -> Vec<Explanation> {
    let (target, scan) = (ported.target, ported.source.scan());
    let directive = scan.directive("version");
    let is_compatible = directive.is_some_and(|it| it.arguments.iter().any(|word| word.text == "compatibility"));
    let asked = match (ported.has_version(), directive) {
        (true, _) if is_compatible && target.api != Api::Compatibility => "GLSL's compatibility profile".to_owned(),
        (true, _) => return Vec::new(),
        (false, Some(_)) => ported.version.to_string(),
        (false, None) => format!("a shader with no `#version`, which is {}", ported.version),
    };
    let line = ported.source.quote(ported.label, directive.map_or(0..0, |it| it.span.clone()), "");
    let (there, languages) = (ported.version_there(), target.languages.iter().map(ToString::to_string));
    let lacks = if ported.has_version() { Vec::new() } else { lacks(ported) };
    let help = match lacks.iter().find(|it| it.is_stage) {
        Some(stage) => stage.help.clone(),
        None => format!("start the shader with `{}` there", there.directive()),
    };
    let quote = |it: Lack| Some(ported.accepted()?.quote(it.tokens, format!("{} {}: {}", it.what, it.why, it.help)));
    let changes = lacks.into_iter().filter_map(quote);
    let explanation = Explanation::new(format!("{target} does not compile {asked}"))
        .line(line)
        .lines(changes)
        .note(format!("it takes `#version` {}", languages.collect::<Vec<_>>().join(", ")))
        .help(help);
    vec![explanation]
}
