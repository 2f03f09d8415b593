//! Runs a table of cases in one program. In a case, `«this|that»` is `this` in the faulty form and `that` in the other.

use crate::support::{Program, Run};
use glwhy_report::Finding;

pub const MACOS: &[&str] = &["--target", "macos"];

pub struct Case {
    code: String,
    says: &'static str,
}

/// Statements, and words from the message that the faulty form must get.
pub fn case(code: impl Into<String>, says: &'static str) -> Case {
    Case { code: code.into(), says }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Faulty,
    Corrected,
}

impl Case {
    pub fn code(&self, form: Form) -> String {
        let pieces = self.code.split(['«', '»']).enumerate().map(|(at, piece)| match piece.split_once('|') {
            Some((faulty, _)) if at % 2 == 1 && form == Form::Faulty => faulty,
            Some((_, corrected)) if at % 2 == 1 => corrected,
            _ => piece,
        });
        pieces.collect::<String>().replace('\n', " ")
    }
}

/// It prints the driver's verdict on each case. Case `n` is on line `n + FIRST_LINE`.
pub fn program(api: &str, cases: &[Case], form: Form) -> Program {
    let lines: String = cases.iter().map(|it| format!("{{ begin_case(); {} end_case(); }}\n", it.code(form))).collect();
    let source = format!("#include \"targets/cases.h\"\nint main(void) {{ start({api});\n{lines}return finish(); }}");
    Program::from_source("main.c", &source, &["-Werror=implicit-function-declaration", "-lEGL", "-lGL"])
}

const FIRST_LINE: u32 = 3;

pub fn is_about_target(finding: &Finding) -> bool {
    finding.rule.ends_with("-on-target")
        || finding.rule.ends_with("past-target-limit")
        || finding.rule == "value-exceeds-mediump"
}

fn is_at(finding: &Finding, line: u32) -> bool {
    let stacks = finding.also_at.iter().map(|it| &it.stack).chain(finding.related.iter().map(|it| &it.stack));
    let mut frames = stacks.chain([&finding.stack]).flatten();
    frames.any(|it| it.file.as_deref() == Some("main.c") && it.line == Some(line))
}

/// Insists that the faulty form of each case is found, and that the corrected forms are quiet. Both work on this driver.
pub fn check(api: &str, target: &str, cases: &[Case]) {
    let watch = |form| program(api, cases, form).watch_unchanged(&["--notes", "--target", target]);
    let (faulty, corrected) = (watch(Form::Faulty), watch(Form::Corrected));
    assert_verdicts(cases, &faulty.stdout.lines().collect::<Vec<_>>(), "taken");
    let is_found = |(line, case): &(u32, &Case)| {
        let mut found = faulty.report.findings.iter().filter(|it| is_about_target(it) && is_at(it, *line));
        found.any(|it| it.message.contains(case.says) && it.help.is_some())
    };
    let missed: Vec<_> = (FIRST_LINE..).zip(cases).filter(|it| !is_found(it)).map(|it| (it.0, it.1.says)).collect();
    assert!(missed.is_empty(), "{}\nnot said: {missed:#?}", faulty.stderr);
    corrected.assert_quiet();
    let is_said = |it: &Finding| cases.iter().any(|case| it.message.contains(case.says));
    assert!(!corrected.report.findings.iter().any(is_said), "{}", corrected.stderr);
}

pub fn assert_nothing_about_target(run: &Run) {
    assert!(run.report.calls > 0 && !run.report.findings.iter().any(is_about_target), "{}", run.stderr);
}

pub fn assert_verdicts(cases: &[Case], verdicts: &[&str], expected: &str) {
    assert_eq!(cases.len(), verdicts.len(), "{verdicts:?}");
    let others: Vec<_> = cases.iter().zip(verdicts).filter(|it| *it.1 != expected).map(|it| it.0.says).collect();
    assert!(others.is_empty(), "not {expected}: {others:#?}");
}

/// Insists that Mesa, held to a version and to no more than these extensions, refuses just the faulty forms.
pub fn check_on_mesa(api: &str, (variable, version): (&str, &str), lacking: &[&str], cases: &[Case]) {
    let lacking: String = lacking.iter().map(|it| format!("-GL_{it} ")).collect();
    for (form, expected) in [(Form::Faulty, "refused"), (Form::Corrected, "taken")] {
        let run = program(api, cases, form).env(variable, version).env("MESA_EXTENSION_OVERRIDE", &lacking).alone();
        assert_verdicts(cases, &run.stdout.lines().collect::<Vec<_>>(), expected);
    }
}

/// Statements that use a program. Each pair is a stage's declarations and the body of its `main`, where `c` is the colour.
pub fn shaders(version: &str, vertex: [&str; 2], fragment: [&str; 2]) -> String {
    let precision = if version == "100" || version.ends_with("es") { "precision mediump float;" } else { "" };
    let (input, output, name) = match version {
        "100" | "110" | "120" => ("attribute", "", "gl_FragColor"),
        _ => ("in", "out vec4 colour;", "colour"),
    };
    let vertex = format!(
        "#version {version}\n{}\n{input} vec2 position; void main() {{ gl_Position = vec4(position, 0.0, 1.0);\n{} }}",
        vertex[0], vertex[1]
    );
    let (directives, declarations) = fragment[0].rsplit_once('\n').unwrap_or(("", fragment[0]));
    let fragment = format!(
        "#version {version}\n{directives}\n{precision}{output}{declarations}\nvoid main() {{ vec4 c = vec4(1.0);\n{}\n{name} = c; }}",
        fragment[1]
    );
    format!("var made = use({vertex:?}, {fragment:?});")
}

pub fn vertex(version: &str, declarations: &str, body: &str) -> String {
    shaders(version, [declarations, body], ["", ""])
}

pub fn fragment(version: &str, declarations: &str, body: &str) -> String {
    shaders(version, ["", ""], [declarations, body])
}
