//! Runs the manual. In a `console` block, each `$` line is a command and the rest is its output, where `…` stands for
//! any text. A block after `<!-- file: NAME -->` is saved under that name. `GLWHY_UPDATE=1` renews the outputs.

use crate::support::{GLWHY, Program, assert_file_holds};
use glwhy_report::{ContextInfo, Exit, Finding, Picture, Report, Stage, Verdict};
use std::fs;
use std::path::Path;
use wildmatch::WildMatchPattern;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn check_page(name: &str) {
    let path = format!("{ROOT}/docs/{name}");
    let search_path = format!("{}:{}", Path::new(GLWHY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let folder = Program::command(&[]).env("PATH", &search_path).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    fs::copy(format!("{ROOT}/examples/triangle.c"), folder.path("triangle.c")).unwrap();
    folder.shell_out(&["gcc", "-g", "triangle.c", "-o", "triangle", "-lEGL", "-lOpenGL"]);

    let mut parts: Vec<String> = fs::read_to_string(&path).unwrap().split("```").map(String::from).collect();
    for index in (1..parts.len()).step_by(2) {
        let (language, body) = parts[index].split_once('\n').unwrap();
        let file = parts[index - 1].strip_suffix(" -->\n").and_then(|prose| prose.rsplit_once("<!-- file: "));
        if let Some((_, name)) = file {
            folder.write(name, body);
        } else if language == "console" {
            parts[index] = format!("console\n{}", replay(&folder, body));
        }
    }
    assert_file_holds(&path, &parts.join("```"));
}

/// The transcript, with the real output wherever the written one does not fit.
fn replay(folder: &Program, transcript: &str) -> String {
    let mut status = 0;
    let steps = transcript.trim_end().strip_prefix("$ ").unwrap().split("\n$ ").map(|step| {
        let (command, written) = step.split_once('\n').unwrap_or((step, ""));
        let run = folder.started_by(&["sh", "-c", &format!("exec 2>&1; (exit {status}); {command}")]).alone();
        status = run.status;
        let fits = WildMatchPattern::<'…', '\0'>::new(&without_drivers_words(written))
            .matches(&without_drivers_words(&run.stdout));
        assert!(fits || !written.contains('…'), "`{command}` no longer prints\n{written}\nbut\n{}", run.stdout);
        format!("$ {command}\n{}", if fits { written } else { &run.stdout }).trim_end().to_owned() + "\n"
    });
    steps.collect()
}

/// They differ between versions of Mesa.
fn without_drivers_words(output: &str) -> String {
    output.trim_end().lines().filter(|line| !line.contains("= driver: ")).collect::<Vec<_>>().join("\n")
}

#[test]
fn first_run() {
    check_page("first-run.md");
}

#[test]
fn reading_a_finding() {
    check_page("reading-a-finding.md");
}

#[test]
fn ci() {
    check_page("ci.md");
}

#[test]
fn targets() {
    check_page("targets.md");
}

#[test]
fn debugging() {
    check_page("debugging.md");
}

#[test]
fn report_format_names_every_field() {
    let finding = Finding {
        location: Some(Default::default()),
        stack: vec![Default::default()],
        also_at: vec![Default::default()],
        related: vec![Default::default()],
        signatures: vec![Default::default()],
        shader: vec![Default::default()],
        follow_ons: vec![Default::default()],
        stages: vec![Stage { name: String::new(), verdict: Verdict::Passed, detail: String::new() }],
        pictures: vec![Picture { caption: String::new(), png: String::new() }],
        ..Finding::default()
    };
    let report = Report {
        findings: vec![finding],
        contexts: vec![ContextInfo::default()],
        target: Some(String::new()),
        exit: Some(Exit::default()),
        losses: vec![Default::default()],
        ..Report::new()
    };
    let (json, page) =
        (serde_json::to_string(&report).unwrap(), fs::read_to_string(format!("{ROOT}/docs/report-format.md")).unwrap());
    let keys = json.rsplit("\":").skip(1).filter_map(|before| before.rsplit('"').next());
    assert_eq!(keys.filter(|key| !page.contains(&format!("`{key}`"))).collect::<Vec<_>>(), [""; 0]);
    check_page("report-format.md");
}
