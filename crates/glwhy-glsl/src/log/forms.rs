//! The shapes in which compilers print one diagnostic.

use super::cursor::Cursor;
use super::{Entry, Numbering, chatter};
use glwhy_report::Severity;

type Form = fn(Cursor) -> Option<Cursor>;

/// What comes before the message. The first form that matches wins.
const FORMS: &[(Numbering, Form)] = &[
    // Mesa: `0:12(5): error: `
    (Numbering::MesaPreprocessor, |it| mesa(it, "preprocessor ")),
    (Numbering::Mesa, |it| mesa(it, "")),
    // VideoCore: `ERROR:LEX/PARSE-1 (vertex shader, line 3) `
    (Numbering::Specified, |it| {
        Some(it.severity()?.colon()?.named_code()?.spaces().maybe(|it| {
            let it = it.text("(")?.maybe(Cursor::stage).maybe(|it| it.text(",")).spaces();
            it.maybe(|it| it.text("line ")?.line()).text(")")
        }))
    }),
    // Vivante: `(12:0) : error : `
    (Numbering::Specified, |it| it.text("(")?.line()?.text(":")?.string()?.text(")")?.colon()?.severity()?.end()),
    // ANGLE's HLSL back end: `C:\fakepath(12,5-9): error X3025: `
    (Numbering::Translated, |it| {
        let it = it.past('(')?.maybe(|it| it.text("x86)")?.past('(')).line()?.text(",")?.column()?;
        after_bracket(it.maybe(|it| Some(it.text("-")?.digits()?.1)))
    }),
    // NVIDIA and Tegra: `0(12) : error C1008: `
    (Numbering::Specified, |it| after_bracket(it.origin_before_bracket()?.text("(")?.line()?)),
    // ANGLE's Metal back end: `program_source:12:5: error: `
    (Numbering::Translated, |it| it.text("program_source:")?.line()?.text(":")?.column()?.colon()?.severity()?.end()),
    // LÖVE, which renumbers any driver's lines: `Line 12: ERROR: `
    (Numbering::Specified, |it| it.text("Line ")?.line()?.colon()?.severity()?.end()),
    // Mali: `0:12: S0001: `
    (Numbering::Specified, |it| {
        let it = it.maybe(|it| it.severity()?.colon()).string()?.text(":")?.line()?;
        Some(it.colon()?.code()?.text(":")?.maybe(demoted))
    }),
    // AMD, Intel, Apple, ANGLE, Adreno, PowerVR and glslang: `ERROR: 0:12: `
    (Numbering::Specified, |it| {
        let it = it.severity()?.colon()?.origin()?.text(":")?;
        Some(it.line().or(it.text("?"))?.maybe(|it| it.text(":")?.column()).end()?.maybe(amd))
    }),
    // glslang behind glslc: `a.frag:12: error: `
    (Numbering::Specified, |it| {
        let it = it.origin()?.text(":")?.maybe(|it| Some(it.line()?.text(":")?.maybe(|it| it.column()?.text(":"))));
        it.spaces().severity()?.text(":")
    }),
    // Mali's and Tegra's linkers: `L0001 `
    (Numbering::Specified, |it| {
        let it = it.maybe(|it| it.severity()?.colon()).code()?;
        Some(it.text(":").or(it.text(" "))?.maybe(demoted))
    }),
    // Any vendor, with no place
    (Numbering::Specified, |it| {
        let it = it.severity()?.maybe(|it| it.text(" ")?.code()).spaces();
        Some(it.text(":").or(it.text(","))?.maybe(amd))
    }),
];

fn mesa<'a>(it: Cursor<'a>, phase: &str) -> Option<Cursor<'a>> {
    let it = it.string().or_else(|| it.text("\"")?.file()?.text("\""))?.text(":")?.line()?;
    let it = it.text("(")?.column()?.text("): ")?.text(phase)?.severity()?.text(":")?;
    Some(it.maybe(|it| it.text(" ")))
}

/// `) : error C1008:`
fn after_bracket(it: Cursor) -> Option<Cursor> {
    it.text(")")?.colon()?.severity()?.maybe(|it| it.text(" ")?.code()).end()
}

/// Mali marks a warning after its code.
fn demoted(it: Cursor) -> Option<Cursor> {
    it.spaces().severity()?.text(":").filter(|it| it.severity == Some(Severity::Warning))
}

/// `error(#143)`
fn amd(it: Cursor) -> Option<Cursor> {
    let it = it.spaces();
    let (number, it) = it.text("error(#").or(it.text("warning(#"))?.digits()?;
    Cursor { code: Some(number), ..it }.text(")")
}

/// No prefix is longer; matching only so much keeps a huge line quick.
const LONGEST_PREFIX: usize = 400;

/// The start of a diagnostic, up to its message.
pub(super) struct Prefix<'a> {
    pub parts: Cursor<'a>,
    pub length: usize,
    pub numbering: Numbering,
}

pub(super) fn prefix(line: &str) -> Option<Prefix<'_>> {
    let start = Cursor::new(&line[..line.floor_char_boundary(LONGEST_PREFIX)]);
    let (numbering, parts) = FORMS.iter().find_map(|(numbering, form)| Some((*numbering, form(start)?)))?;
    Some(Prefix { parts, length: start.rest.len() - parts.rest.len(), numbering })
}

/// The entry that starts on this line, with its message not yet trimmed.
pub(super) fn parse(line: &str) -> Option<Entry> {
    let Prefix { parts, length, numbering } = prefix(line)?;
    let number = |text: Option<&str>| text?.parse().ok();
    Some(Entry {
        severity: parts.severity.unwrap_or(Severity::Error),
        string: number(parts.string),
        line: number(parts.line),
        column: number(parts.column),
        code: parts.code.map(Into::into),
        message: line[length..].into(),
        file: parts.file.map(Into::into),
        stage: parts.stage.and_then(chatter::stage_of_heading),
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
