use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader is compiled with no source text.
    ///
    /// The usual cause is a file that was not found: the loader returns an empty string, and the compiler reports an
    /// unexpected end of file. A relative path is looked up from the folder that the program was started in, which is
    /// often not the folder of the executable.
    ///
    /// ## Fix
    /// Check that the file was opened and read, and call `glShaderSource` before `glCompileShader`.
    ///
    /// ## Example
    /// ```diff core33
    /// -shader(GL_FRAGMENT_SHADER, "");
    /// +shader(GL_FRAGMENT_SHADER, "#version 330 core\nvoid main() {}\n");
    /// ```
    ///
    /// > fragment shader 1 does not compile: its source is empty
    "shader-source-empty": Error
};

pub(crate) fn check(shader: &Delivered) -> Option<Explanation> {
    let strings = shader.source.strings();
    if strings.is_empty() {
        let message = "it has no source: glShaderSource gave it no text before glCompileShader";
        return Some(Explanation::new(message).help("call glShaderSource on this shader, then compile it"));
    }
    if !shader.source.text().chars().all(|c| c.is_whitespace() || c == '\0') {
        return None;
    }
    let explanation = Explanation::new("its source is empty");
    if shader.source.is_from_files() {
        return Some(explanation);
    }
    Some(match strings.iter().find(|string| string.counted && string.bytes.is_empty() && !string.unsent.is_empty()) {
        Some(string) => explanation
            .note(format!("glShaderSource was given a length of 0 for the text {}", excerpt(&string.unsent)))
            .help("pass NULL for the lengths, or the real length of each string"),
        None => explanation
            .note(format!(
                "glShaderSource was given {} and no code",
                counted(shader.source.text().len(), "byte", "bytes")
            ))
            .help("check that the shader's file was found and read; a relative path starts at the working directory"),
    })
}
