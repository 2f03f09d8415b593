//! The shapes in which compilers print one diagnostic.

use super::{Entry, Numbering, chatter};
use glwhy_report::Severity;
use regex_lite::Regex;
use std::sync::LazyLock;

/// What comes before the message. The first form that matches wins.
const FORMS: &[(Numbering, &str)] = &[
    // Mesa: `0:12(5): error: `
    (Numbering::MesaPreprocessor, r#"(?:<string>|"<file>"):<line>\(<column>\): preprocessor <severity>: ?"#),
    (Numbering::Mesa, r#"(?:<string>|"<file>"):<line>\(<column>\): <severity>: ?"#),
    // VideoCore: `ERROR:LEX/PARSE-1 (vertex shader, line 3) `
    (
        Numbering::Specified,
        r"<severity>: ?(?P<code>[A-Z/_]+-\d+) *(?:\((?:(?P<stage>\w+) shader)?,? ?(?:line <line>)?\))?",
    ),
    // Vivante: `(12:0) : error : `
    (Numbering::Specified, r"\(<line>:<string>\) *: *<severity> *:"),
    // ANGLE's HLSL back end: `C:\fakepath(12,5-9): error X3025: `
    (Numbering::Translated, r"[^()]*?(?:\(x86\)[^()]*)?\(<line>,<column>(?:-\d+)?\) *: *<severity>(?: <code>)? *:"),
    // NVIDIA and Tegra: `0(12) : error C1008: `
    (Numbering::Specified, r"(?:<string>|<file>)?\(<line>\) *: *<severity>(?: <code>)? *:"),
    // ANGLE's Metal back end: `program_source:12:5: error: `
    (Numbering::Translated, r"program_source:<line>:<column>: <severity>:"),
    // Mali: `0:12: S0001: `
    (Numbering::Specified, r"(?:<severity>: *)?<string>:<line>: *<code>:(?: *(?P<demoted>(?i:warning)):)?"),
    // AMD, Intel, Apple, ANGLE, Adreno, PowerVR and glslang: `ERROR: 0:12: `
    (Numbering::Specified, r"<severity>: *(?:<string>|<path>):(?:<line>|\?)(?::<column>)? *:(?: *<amd>)?"),
    // glslang behind glslc: `a.frag:12: error: `
    (Numbering::Specified, r"(?:<string>|<path>):(?:<line>:(?:<column>:)?)? *<severity>:"),
    // Mali's and Tegra's linkers: `L0001 `
    (Numbering::Specified, r"(?:<severity>: *)?(?P<code>[A-Z]\d{4})(?::| )(?: *(?P<demoted>(?i:warning)):)?"),
    // Any vendor, with no place
    (Numbering::Specified, r"<severity>(?: <code>)? *[:,](?: *<amd>)?"),
];

const PARTS: &[(&str, &str)] = &[
    ("<string>", r"(?P<string>-?\d+)"),
    ("<line>", r"(?P<line>-?\d+)"),
    ("<column>", r"(?P<column>\d+)"),
    ("<file>", r#"(?P<file>(?:[A-Za-z]:)?[^:"]+?)"#),
    ("<path>", r#""?(?P<file>(?:[A-Za-z]:)?[^:"']+)"?"#),
    ("<code>", r"(?P<code>[A-Z]\d{4})"),
    ("<amd>", r"(?:error|warning)\(#(?P<number>\d+)\)"),
    ("<severity>", r"(?P<severity>(?i:(?:fatal |internal |link(?:er)? )?(?:error|warning)|note|info|unimplemented))"),
];

/// No prefix is longer; matching only so much keeps a huge line quick.
const LONGEST_PREFIX: usize = 400;

static PATTERNS: LazyLock<Vec<(Numbering, Regex)>> = LazyLock::new(|| {
    let expand = |form: &str| {
        // A name after `?P` is already a group's own.
        let form = form.replace("?P<", "?P{");
        PARTS
            .iter()
            .fold(form, |form, (name, part)| form.replace(name, &part.replace("?P<", "?P{")))
            .replace("?P{", "?P<")
    };
    let compile = |form| Regex::new(&format!("^{}", expand(form))).expect("a valid pattern");
    FORMS.iter().map(|&(numbering, form)| (numbering, compile(form))).collect()
});

/// The entry that starts on this line, with its message not yet trimmed.
pub(super) fn parse(line: &str) -> Option<Entry> {
    let start = &line[..line.floor_char_boundary(LONGEST_PREFIX)];
    let (numbering, found) = PATTERNS.iter().find_map(|(numbering, form)| Some((*numbering, form.captures(start)?)))?;
    let text = |name| found.name(name).map(|part| part.as_str());
    let number = |name| text(name)?.parse().ok();
    let severity = text("demoted").or(text("severity")).unwrap_or("error").to_ascii_lowercase();
    Some(Entry {
        severity: match severity.as_str() {
            "note" | "info" => Severity::Note,
            word if word.ends_with("warning") => Severity::Warning,
            _ => Severity::Error,
        },
        string: number("string"),
        line: number("line"),
        column: number("column"),
        code: text("code").or(text("number")).map(Into::into),
        message: line[found.get(0)?.end()..].into(),
        file: text("file").map(Into::into),
        stage: text("stage").and_then(chatter::stage_of_heading),
        numbering,
    })
}

/// Mesa's and AMD's linkers leave out some line feeds. This finds where they belong.
pub(super) fn split_glued(line: &str) -> Vec<&str> {
    let starts: &[&str] = if line.starts_with("error: ") || line.starts_with("warning: ") {
        &["error: ", "warning: "]
    } else {
        &["ERROR: ", "WARNING: ", "fragment link error: ", "Fragment link error: ", "geometry link error: "]
    };
    let glued = |&at: &usize| line[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || ".!')".contains(c));
    let mut cuts: Vec<_> =
        starts.iter().flat_map(|start| line.match_indices(start)).map(|(at, _)| at).filter(glued).collect();
    cuts.extend([0, line.len()]);
    cuts.sort_unstable();
    cuts.windows(2).map(|cut| &line[cut[0]..cut[1]]).collect()
}
