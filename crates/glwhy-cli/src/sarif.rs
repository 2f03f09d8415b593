//! A report as SARIF 2.1.0, which code scanning services and editors read.
//!
//! It is not in `glwhy-report` because `serde_json` there would change type inference in every crate of rules.

use glwhy_report::text::{call_line, follow_on_line, notes, other_lines};
use glwhy_report::{Finding, Frame, Location, Report, RuleInfo, Severity};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use std::io::{self, Write};
use std::path::Path;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'a str,
    version: &'a str,
    runs: [Run<'a>; 1],
}

#[derive(Serialize)]
struct Run<'a> {
    #[serde(flatten)]
    description: Value,
    results: Results<'a>,
}

/// Makes one result at a time: as a `Value`, each takes thirty times the memory of its finding's text.
struct Results<'a> {
    report: &'a Report,
    rules: &'a [&'a RuleInfo],
}

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { report, rules } = self;
        let has_baseline = report.findings.iter().any(|finding| finding.known);
        let program = report.command.first().map_or("", String::as_str);
        let result = |finding| without_nulls(result(finding, rules, has_baseline, program));
        serializer.collect_seq(report.findings.iter().map(result))
    }
}

pub fn write(writer: &mut dyn Write, report: &Report, rules: &[&RuleInfo]) -> io::Result<()> {
    let is_used = |rule: &&&RuleInfo| report.findings.iter().any(|finding| finding.rule == rule.name);
    let rules: Vec<_> = rules.iter().filter(is_used).copied().collect();
    let notices = report.cuts.iter().map(|cut| format!("left out: {cut}")).chain(report.remarks.iter().cloned());
    let description = without_nulls(json!({
        "tool": {"driver": {"name": "glwhy", "version": report.glwhy, "rules": list(&rules, |info| rule(info))}},
        "invocations": [{
            "commandLine": report.command.join(" "),
            "executionSuccessful": report.calls > 0 && report.losses.iter().all(|loss| loss.severity == Severity::Note),
            "exitCode": report.exit.as_ref().map(|exit| exit.status),
            "toolExecutionNotifications": list(notices, |text| json!({"level": "warning", "message": message(&text)})),
        }],
        "columnKind": "unicodeCodePoints",
    }));
    let runs = [Run { description, results: Results { report, rules: &rules } }];
    let log = Log { schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs };
    crate::json::write_pretty(writer, &log)
}

fn rule(rule: &RuleInfo) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": rule.summary()},
        "help": {"text": rule.page(), "markdown": rule.page()},
        "defaultConfiguration": {"level": rule.severity},
    })
}

fn result(finding: &Finding, rules: &[&RuleInfo], has_baseline: bool, program: &str) -> Value {
    let physical =
        finding.location.as_ref().filter(|at| at.line > 0).map_or_else(|| stand_in(finding, program), located);
    let logical = finding.symbol.as_ref().map(|symbol| json!([{"name": symbol}]));
    json!({
        "ruleId": finding.rule,
        "ruleIndex": rules.iter().position(|rule| rule.name == finding.rule),
        "level": finding.severity,
        "message": message(&description(finding)),
        "locations": [{"physicalLocation": physical, "logicalLocations": logical}],
        "relatedLocations": related(finding),
        "stacks": stacks(finding),
        "occurrenceCount": finding.count.max(1),
        "baselineState": has_baseline.then_some(if finding.known { "unchanged" } else { "new" }),
    })
}

/// A place for a finding that has no line, since GitHub refuses a whole log for one result without a file.
fn stand_in(finding: &Finding, program: &str) -> Value {
    let own_frames = || finding.stack.iter().filter(|frame| frame.user);
    let in_shader = finding.shader.iter().filter_map(|quoted| Some((quoted.file.as_ref()?, quoted.line)));
    let in_caller = own_frames().filter_map(|frame| frame.file.as_ref().zip(frame.line));
    let in_cause = finding.related.iter().filter_map(|related| related.file.as_ref().zip(related.line));
    if let Some((file, line)) = in_shader.chain(in_caller).chain(in_cause).next() {
        return physical(file, line.max(1), None, None);
    }
    let module = own_frames().chain(&finding.stack).find_map(|frame| frame.module.as_deref());
    let binary = Path::new(module.unwrap_or(program).trim_start_matches("./"));
    let inside = std::env::current_dir().ok().and_then(|folder| binary.strip_prefix(folder).ok());
    physical(inside.unwrap_or(binary).to_str().filter(|name| !name.is_empty()).unwrap_or("unknown"), 1, None, None)
}

fn description(finding: &Finding) -> String {
    let unfiled = finding.shader.iter().filter(|quoted| quoted.file.is_none() && quoted.line > 0);
    let lines = [finding.message.clone(), call_line(finding)]
        .into_iter()
        .chain((!finding.also_at.is_empty()).then(|| format!("also at {}", other_lines(finding))))
        .chain(
            unfiled
                .map(|quoted| format!("{}:{}: {}: {}", quoted.origin, quoted.line, quoted.message, quoted.text.trim())),
        )
        .chain(notes(finding))
        .chain(finding.follow_ons.iter().map(|follow_on| format!("leads to {}", follow_on_line(follow_on))))
        .chain(finding.help.iter().map(|help| format!("help: {help}")));
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

fn related(finding: &Finding) -> Value {
    let mut places = Vec::new();
    for at in &finding.related {
        let Some((file, line)) = at.file.as_ref().zip(at.line) else { continue };
        places.push((at.message.clone(), physical(file, line, at.column, at.text.as_deref())));
        places.extend(at.caller.iter().map(|caller| (format!("{}: called from here", at.message), located(caller))));
    }
    for at in &finding.shader {
        let place = |file: &String| (at.message.clone(), physical(file, at.line, at.column, Some(&at.text)));
        places.extend(at.file.iter().map(place));
    }
    let others = finding.also_at.iter().filter_map(|other| other.location.as_ref());
    places.extend(others.map(|at| ("the same mistake shows here".to_owned(), located(at))));
    list(
        places.into_iter().enumerate(),
        |(id, (text, place))| json!({"id": id, "message": message(&text), "physicalLocation": place}),
    )
}

/// The finding's own, then those of the earlier places.
fn stacks(finding: &Finding) -> Option<Value> {
    let earlier = finding.related.iter().map(|related| (Some(message(&related.message)), &related.stack));
    let mut stacks = Vec::new();
    for (message, frames) in [(None, &finding.stack)].into_iter().chain(earlier) {
        let stack = json!({"message": message, "frames": list(frames, frame)});
        // The schema wants no two alike.
        if !frames.is_empty() && !stacks.contains(&stack) {
            stacks.push(stack);
        }
    }
    (!stacks.is_empty()).then(|| stacks.into())
}

fn located(at: &Location) -> Value {
    physical(&at.file, at.line, at.column, at.text.as_deref())
}

fn frame(frame: &Frame) -> Value {
    let physical = frame.file.as_ref().zip(frame.line).map(|(file, line)| physical(file, line, frame.column, None));
    json!({"module": frame.module, "location": {"message": message(&frame.to_string()), "physicalLocation": physical}})
}

fn physical(file: &str, line: u32, column: Option<u32>, text: Option<&str>) -> Value {
    let region = json!({
        "startLine": line,
        "startColumn": column.filter(|&column| column > 0),
        "snippet": text.map(|text| json!({"text": text})),
    });
    json!({
        "artifactLocation": {"uri": uri(file)},
        "region": (line > 0).then_some(region),
    })
}

fn uri(file: &str) -> String {
    let encoded = |path: &str| utf8_percent_encode(path, RESERVED).to_string();
    // A report that was made on Windows may be converted anywhere.
    match file.as_bytes() {
        [b'A'..=b'Z' | b'a'..=b'z', b':', b'\\' | b'/', ..] => {
            format!("file:///{}{}", &file[..2], encoded(&file[2..].replace('\\', "/")))
        }
        [b'\\', b'\\', ..] => format!("file:{}", encoded(&file.replace('\\', "/"))),
        [b'/', ..] => format!("file://{}", encoded(file)),
        _ => encoded(&file.replace(std::path::MAIN_SEPARATOR, "/")),
    }
}

/// In SARIF's plain text, braces stand for arguments and `[text](target)` is a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}").replace("](", "] (")})
}

fn list<T>(items: impl IntoIterator<Item = T>, convert: impl FnMut(T) -> Value) -> Value {
    items.into_iter().map(convert).collect()
}

/// SARIF leaves out what is absent.
fn without_nulls(mut value: Value) -> Value {
    remove_nulls(&mut value);
    value
}

fn remove_nulls(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(remove_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_nulls),
        _ => {}
    }
}
