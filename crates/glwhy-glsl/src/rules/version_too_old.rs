use super::prelude::*;
use crate::language::{extension_for, introduced, is_type};

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader uses something that came after the version it asks for.
    ///
    /// The compiler holds a shader to its `#version`, however new the driver is. Its complaint is often a bare syntax error,
    /// because the older version does not know the word at all.
    ///
    /// ## Fix
    /// Raise the `#version`, or enable the extension that adds the feature.
    ///
    /// ## Example
    /// ```diff core45
    ///  shader(GL_FRAGMENT_SHADER,
    /// -    "#version 330 core\n"
    /// +    "#version 420 core\n"
    ///      "layout(binding = 1) uniform sampler2D image;\n"
    ///      "void main() {}\n");
    /// ```
    ///
    /// > fragment shader 1 does not compile: `binding` needs GLSL 4.20 or the extension GL_ARB_shading_language_420pack
    "shader-version-too-old": Error
};

/// A word, with the first version that has it.
type Feature<'a> = (Token<'a>, Version);

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    let version = failure.version();
    let ((token, first), all) = too_new(failure)?;
    let needed = all.iter().map(|&(_, first)| first).max_by_key(|first| first.number)?;
    let extension = extension_for(token.text, version);
    let or_extension = extension.map_or(String::new(), |name| format!(" or the extension {name}"));
    let message = match failure.scan.version() {
        Some(_) => {
            format!("`{}` needs {first}{or_extension}, but the shader's #version is {}", token.text, version.number)
        }
        None => format!("`{}` needs {first}{or_extension}, but the shader is {version}", token.text),
    };
    let help = match extension.filter(|_| all.iter().all(|(other, _)| extension_for(other.text, version) == extension))
    {
        Some(name) => format!("add `#extension {name} : enable` before the code, or write `{}`", needed.directive()),
        None => format!("write `{}`", needed.directive()),
    };
    let beyond = failure.driver.newest().filter(|newest| newest.es == needed.es && newest.number < needed.number);
    let explanation = with_lines(Explanation::new(message), failure, &all)
        .lines(failure.version_line(format!("compiled as {version}")));
    Some(
        explanation
            .notes(beyond.map(|newest| format!("this context has nothing newer than {newest}")))
            .help(help)
            .explains_all(),
    )
}

/// The word that the entry is about, if the version is too old for it, and every such word of the shader.
pub(super) fn too_new<'a>(failure: &Failure<'a>) -> Option<(Feature<'a>, Vec<Feature<'a>>)> {
    let (scan, version) = (failure.scan, failure.version());
    let mut all: Vec<Feature> = Vec::new();
    let mut blamed = None;
    for (at, token) in scan.tokens.iter().enumerate() {
        let Some(first) = introduced(token.text, version).filter(|_| is_built_in(scan, at)) else { continue };
        if blamed.is_none() && failure.blames(&[*token]) && is_cause(failure, at) {
            blamed = Some((*token, first));
        }
        if all.iter().all(|(seen, _)| seen.text != token.text) {
            all.push((*token, first));
        }
    }
    blamed.map(|blamed| (blamed, [vec![blamed], all].concat()))
}

/// Whether the word has its built-in meaning here, and is not a name that the shader chose.
fn is_built_in(scan: &Scan, at: usize) -> bool {
    let (word, next) = (scan.text_at(at), scan.text_at(at + 1));
    let callee = || scan.callee_around(at).map(|callee| callee.text);
    match word {
        // Many extensions add these.
        "layout" | "location" | "binding" if scan.directive("extension").is_some() => false,
        "in" | "out" => callee().is_none(),
        "location" | "binding" | "std430" | "local_size_x" => callee() == Some("layout"),
        _ if word.starts_with("gl_") => true,
        _ if is_type(scan.text_at(at.wrapping_sub(1))) || scan.macro_named(word).is_some() => false,
        _ if next == "(" => scan.function(word).is_none(),
        _ => scan.tokens.get(at + 1).is_some_and(Token::is_word),
    }
}

/// A syntax error stops the parser at the unknown word or just after it; a call's name is no trouble to it.
fn is_cause(failure: &Failure, at: usize) -> bool {
    if !failure.is_syntax_error() {
        // Locations came later for uniforms and between stages, and drivers say so themselves.
        return failure.calls_unavailable() && !failure.entry.says(&["separate_shader_objects", "uniform_location"]);
    }
    let word = failure.scan.text_at(at);
    let is_call = failure.scan.text_at(at + 1) == "(" && !matches!(word, "layout" | "switch");
    !is_call
        && (word == "layout" || word == "switch" || failure.index().is_none_or(|index| (at..=at + 1).contains(&index)))
}

pub(super) fn with_lines(explanation: Explanation, failure: &Failure, features: &[Feature]) -> Explanation {
    let mut lines: Vec<_> =
        features.iter().map(|(token, first)| failure.quote(token.span(), format!("new in {first}"))).collect();
    lines.dedup_by_key(|line| line.line);
    explanation.lines(lines)
}
