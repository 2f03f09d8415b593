use super::prelude::*;
use crate::scan::tokenize;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A directive or a `//` comment runs on into the code that was meant to follow it.
    ///
    /// String literals that stand on separate lines of C are joined with nothing between them, and so are the strings of
    /// one `glShaderSource` call. `getline` drops line endings too. Most GLSL does not mind, but a directive or a `//`
    /// comment takes in everything up to the next newline.
    ///
    /// ## Fix
    /// End each line of the source with `\n`.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_FRAGMENT_SHADER,
    /// -    "#version 330 core"
    /// +    "#version 330 core\n"
    ///      "out vec4 colour;\n"
    ///      "void main() { colour = vec4(1.0); }\n");
    /// ```
    ///
    /// > fragment shader 1 does not compile: no newline ends the #version directive, so it runs into the code after it
    "shader-lines-run-together": Error
};

const HELP: &str = "end each line of the source with \\n; strings are joined with nothing between them";

pub(crate) fn check(shader: &Delivered) -> Option<Explanation> {
    escaped_newline(shader).or_else(|| directive(shader)).or_else(|| comment(shader))
}

fn escaped_newline(shader: &Delivered) -> Option<Explanation> {
    let version = shader.scan.directive("version")?;
    let at = version.span.start
        + shader.source.text()[version.span.clone()]
            .find("\\n")
            .or(shader.source.text()[version.span.clone()].find("/n"))?;
    Some(
        Explanation::new("no newline ends the #version directive: two ordinary characters stand in its place")
            .line(shader.quote(at..at + 2, "this is not a line break"))
            .help("write \\n with one backslash in an ordinary string literal, or a real line break in a raw one"),
    )
}

fn directive(shader: &Delivered) -> Option<Explanation> {
    let (source, scan) = (shader.source, shader.scan);
    let (directive, at) =
        scan.directives.iter().filter(|directive| directive.hash.line <= shader.last_line).find_map(|directive| {
            let inside = |at: &usize| (directive.span.start + 1..directive.span.end).contains(at);
            let seam = source.string_starts().iter().copied().rfind(inside);
            let has = |text: &str| directive.arguments.iter().position(|token| token.text == text);
            // A semicolon straight after the directive's own words is a slip of another kind.
            let own_words = if directive.name == "extension" { 3 } else { 2 };
            let code =
                has(";").is_some_and(|at| at > own_words || at + 1 < directive.arguments.len()) || has("{").is_some();
            let is_directive = |word: &Token| {
                matches!(word.text, "define" | "if" | "ifdef" | "ifndef" | "else" | "endif" | "extension" | "line")
            };
            let another = has("#").and_then(|at| directive.arguments.get(at + 1)).is_some_and(is_directive);
            let swallows = match directive.name {
                "version" | "extension" | "line" | "endif" | "else" | "ifdef" | "ifndef" => code || has("#").is_some(),
                "define" => another || has("main").is_some() && code || seam.is_some() && code,
                _ => false,
            };
            swallows.then(|| {
                (
                    directive,
                    seam.unwrap_or_else(|| directive.span.start + own_length(&source.text()[directive.span.clone()])),
                )
            })
        })?;
    let message = format!("no newline ends the #{} directive, so it runs into the code after it", directive.name);
    let seam =
        source.string_starts().contains(&at).then(|| "one source string ends here and the next is joined to it".into());
    Some(
        Explanation::new(message)
            .line(shader.quote(at..directive.span.end, "this should start a new line"))
            .notes(seam)
            .help(HELP),
    )
}

/// How much of a run-on line belongs to the directive, as far as that can be told.
fn own_length(line: &str) -> usize {
    let after = |word: &&str| line.find(*word).map(|at| at + word.len());
    let number = line
        .find(|c: char| c.is_ascii_digit())
        .map(|at| at + line[at..].bytes().take_while(u8::is_ascii_digit).count());
    let version = number.filter(|_| line[1..].trim_start().starts_with("version")).map(|end| {
        end + [" core", " es", " compatibility"]
            .iter()
            .find(|word| line[end..].starts_with(**word))
            .map_or(0, |word| word.len())
    });
    version
        .or(line[1..].find('#').map(|at| at + 1))
        .or(["enable", "require", "endif", "else"].iter().find_map(after))
        .unwrap_or(0)
}

/// A comment that holds the `main` or the closing brace that the code lacks.
fn comment(shader: &Delivered) -> Option<Explanation> {
    let count = |tokens: &[Token], text: &str| tokens.iter().filter(|token| token.text == text).count();
    let open = count(&shader.scan.tokens, "{") > count(&shader.scan.tokens, "}");
    let no_main = shader.scan.function("main").is_none();
    let at = (1..=shader.source.line_count()).filter(|_| open || no_main).find_map(|line| {
        let at = shader.source.line_text(line).find("//")?;
        let hidden = tokenize(shader.source.line_text(line)[at..].trim_start_matches('/'));
        // Code that was commented out on purpose starts the comment.
        let prose = hidden.first().is_some_and(|first| first.is_word() && !crate::language::is_type(first.text));
        let main = hidden.windows(2).any(|pair| pair[0].text == "main" && pair[1].text == "(")
            && count(&hidden, "{") + count(&hidden, ";") > 0;
        let lost = no_main && main || open && count(&hidden, "}") > count(&hidden, "{");
        (prose && lost).then(|| shader.source.line_span(line).start + at)
    })?;
    let message = "no newline ends a // comment, so it swallows the code after it";
    Some(Explanation::new(message).line(shader.quote(at..at + 2, "the rest of this line is a comment")).help(HELP))
}
