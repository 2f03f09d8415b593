use super::prelude::*;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader's code holds a character that GLSL does not have.
    ///
    /// Text copied from a web page, a slide or a PDF brings no-break spaces, typographic minus signs and curly quotes, which
    /// look like their ASCII twins. Mesa takes such a character for the end of the file. Comments may hold anything.
    ///
    /// ## Fix
    /// Delete the character and type it again.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER, "#version 330 core\n"
    ///      "out vec4 colour;\n"
    /// -    "void main() { colour = vec4(1.0 \u2212 0.5); }\n");
    /// +    "void main() { colour = vec4(1.0 - 0.5); }\n");
    /// ```
    ///
    /// > fragment shader 1 does not compile: its code holds U+2212, a typographic minus sign, which GLSL does not allow
    "shader-invalid-character": Error
};

pub(crate) fn check(shader: &Delivered) -> Option<Explanation> {
    let in_directives =
        shader.scan.directives.iter().filter(|directive| matches!(directive.name, "version" | "define" | "extension"));
    let in_directives = in_directives.flat_map(|directive| &directive.arguments).filter(|token| !token.text.is_ascii());
    let mut invalid: Vec<_> =
        shader.scan.tokens.iter().chain(in_directives).filter(|token| token.kind == TokenKind::Invalid).collect();
    invalid.sort_by_key(|token| token.offset);
    let character =
        invalid.first().filter(|first| first.line <= shader.last_line.saturating_add(1))?.text.chars().next()?;
    let (name, twin) = describe(character);
    let label = |token: &Token| if token.text.is_ascii() { "not allowed in GLSL" } else { "non-ASCII character" };
    invalid.dedup_by_key(|token| token.line);
    Some(
        Explanation::new(format!("its code holds {name}, which GLSL does not allow"))
            .lines(invalid.iter().take(20).map(|token| shader.quote(token.span(), label(token))))
            .help(twin.map_or("delete it".into(), |twin| format!("type {twin} in its place"))),
    )
}

fn describe(character: char) -> (String, Option<&'static str>) {
    let (name, twin) = match character {
        char::REPLACEMENT_CHARACTER => return ("a byte that is neither ASCII nor UTF-8".into(), None),
        _ if character.is_ascii_graphic() => return (format!("the character `{character}`"), None),
        '\u{a0}' | '\u{202f}' => ("a no-break space", Some("an ordinary space")),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' => ("an invisible character", None),
        '\u{2212}' => ("a typographic minus sign", Some("`-`")),
        '\u{2010}'..='\u{2015}' => ("a typographic dash", Some("`-`")),
        '\u{2018}'..='\u{201f}' => ("a curly quote", None),
        '\u{d7}' | '\u{2217}' => ("a typographic multiplication sign", Some("`*`")),
        '\u{37e}' | '\u{ff1b}' => ("a look-alike of the semicolon", Some("`;`")),
        '\u{ff01}'..='\u{ff5e}' => ("a full-width character", Some("its ASCII form")),
        _ if character.is_whitespace() => ("an unusual space", Some("an ordinary space")),
        _ if character.is_control() => ("a control character", None),
        _ => ("a character outside ASCII", None),
    };
    (format!("U+{:04X}, {name}", u32::from(character)), twin)
}
