use super::prelude::*;
use crate::language::{is_keyword, is_type};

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
    let end = end_of_code(scan).filter(|_| !source.is_from_files())?;
    let rest = &scan.tokens[scan.tokens.partition_point(|token| token.offset < end)..];
    let first = rest.first().filter(|first| first.line <= shader.last_line.saturating_add(1))?;
    // A closing brace that is indented came too early, and what follows it is the rest of the function.
    let closed_early = source.line_text(source.line_of(end - 1)).starts_with([' ', '\t']) && rest.last()?.text == "}";
    if rest.iter().all(|token| token.kind != TokenKind::Invalid) && (closed_early || is_code(rest)) {
        return None;
    }
    // The text has lost the bytes that are not UTF-8, but not the braces.
    let bytes: Vec<u8> = source.strings().iter().flat_map(|string| string.bytes.iter().copied()).collect();
    let stray =
        bytes.splitn(source.text()[..end].matches('}').count() + 1, |&byte| byte == b'}').last()?.trim_ascii_start();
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
        .line(shader.quote(first.offset..source.text().len(), "trailing garbage"))
        .line(shader.quote(end - 1..end, "the code ends here"))
        .note(format!("the stray bytes are {}", excerpt(stray)))
        .note(why)
        .help(help),
    )
}

/// The end of `main`, or of the last function that directly follows it.
fn end_of_code(scan: &Scan) -> Option<usize> {
    let mut end = scan.function("main")?.body.as_ref()?.end;
    for function in &scan.functions {
        let next = scan.tokens.get(scan.tokens.partition_point(|token| token.offset < end));
        if next == Some(&function.return_type) && is_type(function.return_type.text) {
            end = function.body.as_ref().map_or(end, |body| body.end);
        }
    }
    scan.source.text()[..end].ends_with('}').then_some(end)
}

/// Whether someone may have written these tokens, slips and all.
fn is_code(tokens: &[Token]) -> bool {
    let count = |text: &str| tokens.iter().filter(|token| token.text == text).count();
    match tokens {
        _ if tokens.iter().all(|token| matches!(token.text, "}" | ";")) => true,
        [first, second, ..] if first.first_on_line && first.is_word() && second.is_word() => {
            let whole = count("(") == count(")") && count("{") == count("}") && count(";") > 0;
            whole || is_type(first.text) || is_keyword(first.text)
        }
        _ => false,
    }
}
