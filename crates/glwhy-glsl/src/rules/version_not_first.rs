use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// Something comes before a shader's `#version` line.
    ///
    /// Only comments and white space may precede `#version`, and from GLSL ES 3.00 on not even a line break. Pasting
    /// `#define` lines in front of a file breaks this, as does joining two files that each have a `#version`.
    ///
    /// ## Fix
    /// Keep `#version` on the first line, once, and insert anything else after it.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER,
    /// -    "#define LIGHTS 4\n"
    ///      "#version 330 core\n"
    /// +    "#define LIGHTS 4\n"
    ///      "void main() {}\n");
    /// ```
    ///
    /// > fragment shader 1 does not compile: #version must come first, but other text is before it
    "shader-version-not-first": Error
};

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    let scan = failure.scan;
    let inline = scan.tokens.windows(2).find(|pair| pair[0].text == "#" && pair[1].text == "version");
    let mut versions: Vec<_> = scan
        .directives
        .iter()
        .filter(|directive| directive.name == "version")
        .map(|version| version.span.clone())
        .collect();
    versions.extend(inline.map(|pair| pair[0].offset..pair[1].end()));
    versions.sort_by_key(|span| span.start);
    let version = versions.first()?.clone();
    let starts =
        [scan.tokens.first().map(Token::span), scan.directives.first().map(|directive| directive.span.clone())];
    let first = starts.into_iter().flatten().min_by_key(|span| span.start)?;
    let explanation = if first.start < version.start {
        Explanation::new("#version must come first, but other text is before it")
            .line(failure.quote(first, "this comes before #version"))
            .line(failure.quote(version, "must be the first line"))
            .help("insert the other text after the #version line")
    } else if let Some(second) = versions.get(1) {
        Explanation::new("it has #version twice, and only the first line may hold one")
            .line(failure.quote(second.clone(), "second #version"))
            .line(failure.quote(version, "first #version"))
            .help("leave #version out of all but the first of the texts that are joined")
    } else if failure.source.line_of(version.start) > 1
        && failure.entry.says(&["first line", "first statement", "before anything"])
    {
        Explanation::new("#version must be on the very first line, but a line break comes before it")
            .line(failure.quote(version, "must be on line 1"))
            .help("start the string with #version, straight after its opening quote")
    } else {
        return None;
    };
    Some(explanation.explains_all())
}
