//! `glwhy report`, and each form that a report can take.

use crate::support::{FIXTURES, Program};
use glwhy_report::Report;
use serde_json::Value;
use std::fs;

const HOSTILE: &str = "<img src=x onerror=\"document.title='taken'\"></script>\u{1b}]0;\u{7}\u{9b}2J\u{202e}\r\n{0} é`";

fn stored() -> Value {
    serde_json::from_slice(&fs::read(format!("{FIXTURES}/version-1/report.json")).unwrap()).unwrap()
}

fn folder_with(report: &Value) -> Program {
    let folder = Program::command(&[]);
    folder.write("report.json", report.to_string());
    folder
}

/// The stored report with markup and control codes in every string that a program or a driver can choose.
fn hostile() -> Value {
    fn spoil(value: &mut Value) {
        match value {
            Value::String(text) => text.push_str(HOSTILE),
            Value::Array(items) => items.iter_mut().for_each(spoil),
            Value::Object(members) => {
                members
                    .iter_mut()
                    .filter(|(key, _)| !["severity", "verdict"].contains(&key.as_str()))
                    .for_each(|(_, member)| spoil(member));
            }
            _ => {}
        }
    }
    let mut report = stored();
    (report["cuts"], report["remarks"]) = (["cut"].into(), ["remark"].into());
    spoil(&mut report);
    report
}

#[test]
fn the_stored_report_reads_as_it_always_has() {
    let run = folder_with(&stored()).glwhy(&["report", "report.json", "--notes"]);
    // The advice is for this system's compilers.
    let advice = "to see source lines, build with debug info (-g) and do not strip the program";
    let text = run.stdout.replace(glwhy_report::text::DEBUG_INFO_HINT, advice);
    crate::support::assert_file_holds(&format!("{FIXTURES}/report.txt"), &text);
}

#[test]
fn the_short_form_is_one_line_a_finding() {
    let run = folder_with(&stored()).glwhy(&["report", "report.json", "--format", "short"]);
    let lines: Vec<_> = run.stdout.lines().collect();
    let first = match cfg!(windows) {
        true => "src/lights.c(42,5): error negative-size: glViewport was given a width of -1",
        false => "src/lights.c:42:5: error: glViewport was given a width of -1 [negative-size]",
    };
    assert_eq!(lines[0], first);
    assert_eq!(lines[3..], ["glwhy: 2 errors (601 times), 1 warning in 600 frames; 1 note (see --notes)"]);
}

#[test]
fn json_keeps_every_text_as_it_was() {
    let run = folder_with(&hostile()).glwhy(&["report", "report.json", "--json", "-"]);
    assert_eq!(serde_json::from_str::<Report>(&run.stdout).unwrap(), serde_json::from_value(hostile()).unwrap());
}

#[test]
fn control_codes_never_reach_the_terminal() {
    for format in ["full", "short"] {
        let run = folder_with(&hostile()).glwhy(&["report", "report.json", "--notes", "--format", format]);
        assert!(run.stdout.contains("␛]0;␇"), "{}", run.stderr);
        assert_eq!(run.stdout.chars().find(|&c| (c.is_control() && c != '\n') || c == '\u{202e}'), None);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn colour_follows_the_option_and_the_environment() {
    let folder = folder_with(&stored());
    let is_coloured =
        |folder: &Program, when| folder.glwhy(&["report", "report.json", "--color", when]).stdout.contains('\u{1b}');
    assert!(!is_coloured(&folder, "auto") && is_coloured(&folder, "always"));
    let on_terminal = |folder: &Program| {
        let command = format!("'{}' report report.json", crate::support::GLWHY);
        folder.env("TERM", "xterm").shell_out(&["script", "-qec", &command, "/dev/null"]).stdout.contains('\u{1b}')
    };
    assert!(on_terminal(&folder.env("NO_COLOR", "")) && !on_terminal(&folder.env("NO_COLOR", "1")));
}

#[test]
fn odd_numbers_in_a_report_break_no_form() {
    fn set_numbers(value: &mut Value, number: u32) {
        match value {
            Value::Number(_) => *value = number.into(),
            Value::Array(items) => items.iter_mut().for_each(|item| set_numbers(item, number)),
            Value::Object(members) => members.values_mut().for_each(|member| set_numbers(member, number)),
            _ => {}
        }
    }
    for number in [0, 1, 30, u32::MAX] {
        let mut report = hostile();
        set_numbers(&mut report["findings"], number);
        for form in [&["--notes"][..], &["--html", "-"], &["--sarif", "-"]] {
            let run = folder_with(&report).glwhy(&[&["report", "report.json"], form].concat());
            assert_eq!(run.status, 0, "{number} {form:?}: {}", run.stderr);
        }
    }
}

#[test]
fn what_is_not_a_report_is_refused() {
    let cases = [("", "not a report"), ("{\"version\": 1}", "not a report"), ("{\"version\": 2}", "update glwhy")];
    let folder = Program::command(&[]);
    for (text, reason) in cases {
        folder.write("report.json", text);
        let run = folder.glwhy(&["report", "report.json"]);
        assert!(run.status == 125 && run.stderr.contains(reason), "{}", run.stderr);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn sarif_meets_the_schema_and_keeps_the_places() {
    let [plain, _] = [stored(), hostile()].map(|report| {
        let folder = folder_with(&report);
        assert_eq!(folder.glwhy(&["report", "report.json", "--sarif", "log.sarif"]).status, 0);
        let schema = format!("{FIXTURES}/sarif-schema-2.1.0.json");
        folder.shell_out(&["/usr/bin/python3", "-m", "jsonschema", "--instance", "log.sarif", &schema]);
        serde_json::from_slice::<Value>(&fs::read(folder.path("log.sarif")).unwrap()).unwrap()
    });
    let (results, rules) = (&plain["runs"][0]["results"], &plain["runs"][0]["tool"]["driver"]["rules"]);
    let rule = &rules[results[0]["ruleIndex"].as_u64().unwrap() as usize];
    assert!(rule["id"] == "negative-size" && rule["help"]["markdown"].as_str().unwrap().contains("## Fix"));
    assert_eq!(results[0]["locations"][0]["physicalLocation"]["region"]["startLine"], 42);
    let shader_file = &results[1]["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert_eq!(shader_file, "shaders/sky%20%26%20sea.frag");
}
