use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader's text is UTF-16, which no driver reads.
    ///
    /// In UTF-16 every other byte of GLSL is zero, so the driver sees one character and then the end of the string.
    /// Notepad's "Unicode", PowerShell's `>` and wide string literals all produce it.
    ///
    /// ## Fix
    /// Save the file as UTF-8 without a byte order mark, and keep shader text in `char` strings.
    ///
    /// ## Example
    /// ```diff core33
    /// -const char *text = (const char *)u"\uFEFF#version 330 core\nvoid main() {}\n";
    /// +const char *text = "#version 330 core\nvoid main() {}\n";
    ///  shader(GL_FRAGMENT_SHADER, text);
    /// ```
    ///
    /// > fragment shader 1 does not compile: its text is encoded as UTF-16, and drivers read only ASCII or UTF-8
    "shader-source-utf16": Error
};

pub(crate) fn check(shader: &Delivered) -> Option<Explanation> {
    let mut strings = shader.source.strings().iter().zip(shader.source.string_starts());
    let (evidence, at) = strings.find_map(|(string, &at)| Some((crate::sign_of_utf16(&string.bytes)?, at)))?;
    let mut start = shader.quote(at..at, "");
    start.text.retain(|c| c != '\0' && c != char::REPLACEMENT_CHARACTER);
    Some(
        Explanation::new("its text is encoded as UTF-16, and drivers read only ASCII or UTF-8")
            .line(start)
            .note(evidence)
            .help("save the file as UTF-8 without a byte order mark"),
    )
}
