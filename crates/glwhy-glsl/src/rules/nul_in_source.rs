use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// The length given to `glShaderSource` takes in a string's terminating NUL and what follows.
    ///
    /// `sizeof` of an array counts the NUL, and a buffer's capacity counts all that lies after it. Some drivers stop reading
    /// at the NUL and lose the strings that follow; others report an illegal character.
    ///
    /// ## Fix
    /// Pass `NULL` for the lengths, or `strlen` of each string.
    ///
    /// ## Example
    /// ```diff core33
    ///  static const char version[] = "#version 330 core\n", body[] = "void main() {}\n";
    ///  const char *strings[] = {version, body};
    /// -GLint lengths[] = {sizeof version, sizeof body};
    /// +GLint lengths[] = {strlen(version), strlen(body)};
    ///  GLuint made = glCreateShader(GL_FRAGMENT_SHADER), linked = glCreateProgram();
    ///  glShaderSource(made, 2, strings, lengths);
    ///  glCompileShader(made);
    ///  glAttachShader(linked, made);
    ///  glLinkProgram(linked);
    /// ```
    ///
    /// > the length given to glShaderSource includes a terminating NUL byte
    "shader-source-holds-nul": Error
};

pub(crate) fn check(shader: &Delivered) -> Option<Explanation> {
    let text = shader.source.text();
    let at = text.find('\0').filter(|_| !shader.source.is_from_files())?;
    let lost = text[at..].trim_matches(|c: char| c == '\0' || c.is_whitespace());
    // Mesa stops at a NUL, which does no harm once the shader is complete.
    let complete = shader.scan.function("main").and_then(|main| main.body.as_ref()).is_some_and(|body| body.end <= at);
    let line = shader.source.line_of(at);
    if line > shader.last_line.saturating_add(1) || (complete || lost.is_empty()) && line != shader.last_line {
        return None;
    }
    Some(
        Explanation::new("the length given to glShaderSource includes a terminating NUL byte")
            .line(shader.quote(at..at + 1, "the NUL is here"))
            .notes(
                (!lost.is_empty())
                    .then(|| format!("a driver that stops there never sees {}", excerpt(lost.as_bytes()))),
            )
            .help("pass NULL for the lengths, or strlen of each string; sizeof counts the NUL"),
    )
}
