use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// The name of a shader's file is passed in place of its contents.
    ///
    /// OpenGL opens no files. `glShaderSource` takes the GLSL text itself, so the compiler tries to read the name as code.
    ///
    /// ## Fix
    /// Read the file into memory and pass that text.
    ///
    /// ## Example
    /// ```diff core33
    /// -shader(GL_FRAGMENT_SHADER, "shaders/sky.frag");
    /// +shader(GL_FRAGMENT_SHADER, "#version 330 core\nvoid main() {}\n");
    /// ```
    ///
    /// > fragment shader 1 does not compile: its source is the file name `shaders/sky.frag`, not the file's contents
    "shader-source-is-path": Error
};

pub(crate) fn check(shader: &Delivered) -> Option<Explanation> {
    let text = shader.source.text().trim();
    let (stem, extension) = text.rsplit_once('.')?;
    let plain =
        text.len() < 300 && !text.contains(|c: char| c.is_control() || "#;{}=".contains(c)) && !text.starts_with("//");
    let is_extension = (1..=10).contains(&extension.len()) && extension.chars().all(|c| c.is_ascii_alphabetic());
    (plain && is_extension && !stem.is_empty()).then(|| {
        Explanation::new(format!("its source is the file name `{text}`, not the file's contents"))
            .line(shader.quote(shader.source.trimmed_line_span(1), "this path is all that the compiler was given"))
            .help("read the file, and pass its text to glShaderSource")
    })
}
