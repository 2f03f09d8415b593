use super::prelude::*;
use crate::language::closest;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// A shader's `#version` line is not well formed.
    ///
    /// The line is `#version`, a number of three digits, and from 150 on a profile. It takes no full stop and no semicolon.
    ///
    /// ## Fix
    /// Write it as `#version 330 core`, `#version 300 es` or `#version 120`.
    ///
    /// ## Example
    /// ```diff core33
    /// -shader(GL_FRAGMENT_SHADER, "#version 3.3\nvoid main() {}\n");
    /// +shader(GL_FRAGMENT_SHADER, "#version 330\nvoid main() {}\n");
    /// ```
    ///
    /// > fragment shader 1 does not compile: #version takes a number of three digits, not `3.3`
    "shader-version-malformed": Error
};

const PROFILES: [&str; 3] = ["core", "compatibility", "es"];

pub(crate) fn check(failure: &Failure) -> Option<Explanation> {
    let (message, token, help) = match failure.scan.directive("version") {
        Some(version) => arguments(version.hash, &version.arguments)?,
        None => keyword(failure.scan)?,
    };
    Some(Explanation::new(message).line(failure.quote(token.span(), "")).help(help).explains_all())
}

fn keyword<'a>(scan: &Scan<'a>) -> Option<(String, Token<'a>, String)> {
    let like_version = |word: &str| word.starts_with("version") || closest(word, ["version"]).is_some();
    let (written, token) = match scan.directives.first().filter(|directive| like_version(directive.name)) {
        Some(directive) => (format!("#{}", directive.name), directive.hash),
        None => {
            scan.tokens.first().filter(|first| like_version(first.text)).map(|first| (first.text.into(), *first))?
        }
    };
    Some((
        format!("`{written}` is not the #version directive"),
        token,
        "write `#version`, a space and the number".into(),
    ))
}

fn arguments<'a>(hash: Token<'a>, arguments: &[Token<'a>]) -> Option<(String, Token<'a>, String)> {
    let Some((number, rest)) = arguments.split_first() else {
        return Some(("#version has no number".into(), hash, "write a line such as `#version 330 core`".into()));
    };
    let Some(value) = number.text.parse::<u32>().ok().filter(|value| (100..1000).contains(value)) else {
        let digits: String = number.text.chars().filter(char::is_ascii_digit).chain(['0', '0']).take(3).collect();
        let help = format!("write `#version {}`", if digits.starts_with('0') { "330" } else { &digits });
        return Some((format!("#version takes a number of three digits, not `{}`", number.text), *number, help));
    };
    let profile = *rest.first()?;
    let remove = |token: Token<'a>| {
        (format!("`{}` does not belong on the #version line", token.text), token, "remove it".into())
    };
    if value < 150 && profile.is_word() {
        let message = format!("#version {value} takes no profile, but `{}` follows it", profile.text);
        Some((message, profile, format!("write `#version {value}` alone")))
    } else if PROFILES.contains(&profile.text) {
        rest.get(1).copied().map(remove)
    } else if profile.is_word() {
        let help = closest(profile.text, PROFILES)
            .map_or("write `core`, `compatibility` or `es`".into(), |meant| format!("write `{meant}`"));
        Some((format!("`{}` on the #version line is not a profile", profile.text), profile, help))
    } else {
        Some(remove(profile))
    }
}
