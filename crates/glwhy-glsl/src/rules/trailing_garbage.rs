use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// Stray bytes follow the end of a shader's code.
    ///
    /// A file read with `fread` has no NUL at its end, so the driver reads on into whatever the buffer held before. A length
    /// that is too large does the same. The error comes and goes as the contents of memory change.
    ///
    /// ## Fix
    /// Put a NUL after the last byte read, or pass the number of bytes read as the length.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char file[] = "#version 330 core\nvoid main() {}\n";
    ///  char buffer[64] = "the buffer once held some other, longer text";
    ///  memcpy(buffer, file, strlen(file));
    /// +buffer[strlen(file)] = '\0';
    ///  shader(GL_FRAGMENT_SHADER, buffer);
    /// ```
    ///
    /// > fragment shader 1 does not compile: 11 bytes of garbage follow the end of its code
    "shader-trailing-garbage": Error
};

pub(crate) fn check(shader: &Delivered) -> Option<Explanation> {
    let (source, scan) = (shader.source, shader.scan);
    let end = scan.function("main").filter(|_| !source.is_from_files())?.body.as_ref()?.end;
    // Whole functions may follow `main`.
    let named = |function: &&crate::Function| {
        crate::language::is_type(function.return_type.text) || scan.block(function.return_type.text).is_some()
    };
    let end =
        scan.functions.iter().filter(named).filter_map(|function| function.body.as_ref()).fold(end, |end, body| {
            let next = scan.tokens.partition_point(|token| token.offset < end);
            let adjacent = scan.tokens[next..]
                .iter()
                .take_while(|token| token.offset < body.start)
                .all(|token| token.text != "}" && token.kind != TokenKind::Invalid);
            if body.start > end && adjacent { body.end } else { end }
        });
    let rest = &scan.tokens[scan.tokens.partition_point(|token| token.offset < end)..];
    let first = rest.first().filter(|first| first.line <= shader.last_line.saturating_add(1))?;
    let is_code =
        |word: &str| crate::language::is_type(word) || crate::language::is_keyword(word) || word == "}" || word == ";";
    // Tidy statements after the last brace mean that the brace came too early, not that the text ran on.
    let tidy = rest.last()?.text == "}" && rest.iter().all(|token| token.kind != TokenKind::Invalid);
    let indented = source.line_span(source.line_of(end - 1)).start + 1 < end
        && source.line_text(source.line_of(end - 1)).starts_with([' ', '\t']);
    let whole = first.first_on_line && is_code(first.text) && (rest.len() == 1 || first.is_word());
    if whole || tidy && indented || rest.iter().all(|token| token.text == ";") {
        return None;
    }
    let bytes: Vec<u8> = source.strings().iter().flat_map(|string| string.bytes.iter().copied()).collect();
    let braces = source.text()[end..].matches('}').count();
    let stray = bytes
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, byte)| **byte == b'}')
        .nth(braces)
        .map_or(&bytes[..], |(at, _)| &bytes[at + 1..])
        .trim_ascii_start();
    let (why, help) = match source.strings().last()?.counted {
        true => (
            "the length given to glShaderSource reaches past the end of the text",
            "pass the number of bytes that were really read",
        ),
        false => (
            "glShaderSource was given no length, so it read on until it met a NUL terminator",
            "put a NUL after the last byte of the text, or pass its length",
        ),
    };
    Some(
        Explanation::new(format!(
            "{} the end of its code",
            counted(stray.len(), "byte of garbage follows", "bytes of garbage follow")
        ))
        .line(shader.quote(end - 1..end, "the code ends here"))
        .line(shader.quote(first.offset..source.text().len(), "trailing garbage"))
        .note(format!("the stray bytes are {}", excerpt(stray)))
        .note(why)
        .help(help),
    )
}
