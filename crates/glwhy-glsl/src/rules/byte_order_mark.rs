use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader's text holds a UTF-8 byte order mark.
    ///
    /// Some editors start a file with the three invisible bytes EF BB BF. A loader that passes the file on as it is hands
    /// them to the compiler, which then complains about `#version` or an unexpected character.
    ///
    /// ## Fix
    /// Save the file as UTF-8 without a byte order mark, or skip the three bytes when loading it.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *file = "\xEF\xBB\xBF#version 330 core\nvoid main() {}\n";
    /// -shader(GL_FRAGMENT_SHADER, file);
    /// +shader(GL_FRAGMENT_SHADER, file + 3);
    /// ```
    ///
    /// > fragment shader 1 does not compile: its text starts with a UTF-8 byte order mark (BOM)
    "shader-byte-order-mark": Error
};

const MARK: char = '\u{feff}';

pub(crate) fn check(shader: &Delivered) -> Option<Explanation> {
    let token =
        shader.scan.tokens.iter().find(|token| token.text.starts_with(MARK) && token.line <= shader.last_line)?;
    let mut line = shader.quote(token.offset..token.offset, "the invisible bytes EF BB BF come before this");
    line.text.retain(|c| c != MARK);
    let place = if token.offset == 0 { "its text" } else { "a part of its text" };
    Some(
        Explanation::new(format!("{place} starts with a UTF-8 byte order mark (BOM)"))
            .line(line)
            .help("save the file as UTF-8 without a BOM, or skip its first three bytes when loading it"),
    )
}
