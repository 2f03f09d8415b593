use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader asks for a version of GLSL that the context does not have.
    ///
    /// The version may be newer than the context, may not exist at all, or may belong to the other API: OpenGL ES compiles
    /// only `100` and the `es` versions. Before OpenGL 3.3 the numbers differ: OpenGL 3.0, 3.1 and 3.2 have GLSL 130, 140 and 150.
    ///
    /// ## Fix
    /// Ask for a version that the context has, or create a newer context.
    ///
    /// ## Example
    /// ```diff es31
    /// -shader(GL_VERTEX_SHADER, "#version 330 core\nvoid main() {}\n");
    /// +shader(GL_VERTEX_SHADER, "#version 300 es\nvoid main() {}\n");
    /// ```
    ///
    /// > vertex shader 1 does not compile: #version 330 is desktop GLSL, which an OpenGL ES context does not support
    "shader-version-unsupported": Error
};

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    let (asked, directive) = (failure.scan.version()?, failure.scan.directive("version")?);
    let about_version = failure.entry.says(&["version", "glsl", "profile"])
        && failure.place.is_none_or(|place| place.line == directive.hash.line);
    if !about_version || !failure.entry.says(&["support", "unknown", "invalid", "require"]) {
        return None;
    }
    let (number, written) = (asked.number, asked.directive());
    let newest = failure.driver.newest();
    let use_newest = newest.map(|newest| format!("write `{}` or an older version", newest.directive()));
    let (message, help) = if !asked.es && Version::ES.contains(&number) {
        let help = match failure.driver.is_es() {
            true => format!("write `#version {number} es`"),
            false => "write `#version 330 core`; OpenGL 3.0, 3.1 and 3.2 have GLSL 130, 140 and 150".into(),
        };
        (format!("{written} is not supported: {number} exists only as `{number} es`, with the es suffix"), Some(help))
    } else if !(if asked.es { &Version::ES[..] } else { &Version::DESKTOP }).contains(&number) {
        (format!("{written} is not supported: there is no {asked}"), use_newest)
    } else if failure.driver.is_es() && !asked.es {
        (format!("{written} is desktop GLSL, which an OpenGL ES context does not support"), use_newest)
    } else if let Some(newest) = newest.filter(|newest| newest.es == asked.es && newest.number < number) {
        let message = format!("{written} is not supported: the newest that this context has is {newest}");
        (message, use_newest.map(|help| help + ", or ask for a newer context"))
    } else if failure.driver.core && directive.arguments.get(1).is_some_and(|profile| profile.text == "compatibility") {
        let help = "write `core`, or ask for a compatibility context";
        ("#version asks for the compatibility profile, which a core context does not support".into(), Some(help.into()))
    } else {
        (format!("{written} is not supported by this context"), use_newest)
    };
    let explanation = Explanation { help, ..Explanation::new(message) };
    let supported = failure
        .entry
        .headline()
        .split_once("Supported versions are: ")
        .map(|(_, list)| format!("the driver accepts {list}"));
    Some(explanation.lines(failure.version_line(format!("asks for {asked}"))).notes(supported).explains_all())
}
