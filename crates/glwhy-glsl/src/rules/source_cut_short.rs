use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// The length given to `glShaderSource` ends the text before the shader does.
    ///
    /// `sizeof` of a pointer gives 4 or 8, not the length of the string. A length counted in characters, or taken from
    /// another shader, is wrong too. The compiler then sees only the start, and reports an unexpected end of file.
    ///
    /// ## Fix
    /// Pass `NULL` for the lengths if the strings end in a NUL, or else the number of bytes in each.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *text = "#version 330 core\nvoid main() {}\n";
    /// -GLint length = sizeof text;
    /// +GLint length = strlen(text);
    ///  GLuint made = glCreateShader(GL_FRAGMENT_SHADER);
    ///  glShaderSource(made, 1, &text, &length);
    ///  glCompileShader(made);
    /// ```
    ///
    /// > fragment shader 1 does not compile: its source is cut short: the length given to glShaderSource is 8 bytes
    "shader-source-cut-short": Error
};

pub(crate) fn check(shader: &Delivered) -> Option<Explanation> {
    let (source, scan) = (shader.source, shader.scan);
    let depth = |bracket: &str| scan.tokens.iter().filter(|token| token.text == bracket).count();
    let unfinished = scan.function("main").is_none() || depth("{") > depth("}");
    let cut = source.strings().iter().zip(source.string_starts().iter().skip(1).copied().chain([source.text().len()]));
    let (string, end) = cut.into_iter().find(|&(string, end)| {
        // What follows a whole text in memory may be any other, even another shader.
        let mid_line = !matches!(string.bytes.last(), Some(b'\n' | b'}' | b';'));
        let unsent = string.unsent.trim_ascii();
        let completes = || !unsent.starts_with(b"#version") && unsent.ends_with(b"}");
        let goes_on = !unsent.is_empty() && !string.bytes.contains(&0) && (mid_line || completes());
        let pointer_sized = matches!(string.bytes.len(), 4 | 8) && mid_line && source.strings().len() == 1;
        let reached = source.line_of(end) <= shader.last_line.saturating_add(1);
        string.counted && unfinished && reached && (goes_on || pointer_sized)
    })?;
    let length = string.bytes.len();
    let last = source.text().floor_char_boundary(end.saturating_sub(1));
    let message =
        format!("its source is cut short: the length given to glShaderSource is {}", counted(length, "byte", "bytes"));
    Some(
        Explanation::new(message)
            .line(shader.quote(last..end, "the text that the driver gets ends here"))
            .notes((!string.unsent.is_empty()).then(|| format!("the string goes on with {}", excerpt(&string.unsent))))
            .notes(
                matches!(length, 4 | 8)
                    .then(|| format!("{length} is the size of a pointer, which is what sizeof gives for one")),
            )
            .help("pass NULL for the lengths, or the real length of each string in bytes"),
    )
}
