//! Where reports go, and what they never replace.

use crate::support::{FIXTURES, GLWHY, Program, Run};
use serde_json::{Value, json};
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

fn with_report() -> Program {
    let folder = Program::command(&[]).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    folder.write("known.json", fs::read(format!("{FIXTURES}/version-1/report.json")).unwrap());
    folder
}

fn shell(folder: &Program, script: &str) -> Run {
    folder.started_by(&["sh", "-c", script, GLWHY]).alone()
}

#[test]
fn no_input_is_overwritten_under_any_name() {
    let folder = with_report();
    folder.write("glwhy.toml", "version = 1");
    folder.write("keeping.toml", "baseline = 'known.json'");
    folder.shell_out(&[
        "sh",
        "-c",
        "echo 'echo started' > game; chmod +x game; ln game hard; ln -s known.json soft; mkdir sub",
    ]);
    let contents = || ["known.json", "glwhy.toml", "game"].map(|name| fs::read(folder.path(name)).unwrap());
    let before = contents();
    let cases = [
        ("--baseline known.json --json sub/../known.json ./game", "it is the baseline"),
        ("--config keeping.toml --html soft ./game", "it is the baseline"),
        ("--baseline soft --json - ./game >> known.json", "it is the baseline"),
        ("--sarif hard ./game", "it is the program"),
        ("--json game sh game", "it is named in the program's command line"),
        ("--json ./glwhy.toml ./game", "it is the settings file"),
        ("report soft --html known.json", "it is the report to be read"),
        ("--json new --html sub/../new ./game", "two reports"),
        ("--json - --sarif /dev/stdout ./game", "two reports"),
    ];
    for (arguments, reason) in cases {
        let run = shell(&folder, &format!("\"$0\" {arguments}"));
        assert!(run.status == 125 && run.stdout.is_empty() && run.stderr.contains(reason), "{arguments}: {run:?}");
    }
    assert!(contents() == before && !folder.path("new").exists());
    assert_eq!(folder.glwhy(&["--json", "/dev/null", "--html", "/dev/null", "true"]).status, 0);
}

#[test]
fn a_file_is_replaced_whole_and_keeps_its_mode_and_links() {
    let folder = with_report();
    folder.write("old", "earlier");
    fs::set_permissions(folder.path("old"), Permissions::from_mode(0o640)).unwrap();
    symlink("old", folder.path("link")).unwrap();
    symlink("absent", folder.path("dangling")).unwrap();
    let reader = fs::File::open(folder.path("old")).unwrap();
    assert_eq!(shell(&folder, "umask 022; \"$0\" report known.json --json link --sarif dangling").status, 0);

    assert_eq!(std::io::read_to_string(reader).unwrap(), "earlier");
    for (link, target, mode) in [("link", "old", 0o640), ("dangling", "absent", 0o644)] {
        assert!(folder.path(link).is_symlink());
        assert_eq!(fs::metadata(folder.path(target)).unwrap().mode() & 0o777, mode);
        serde_json::from_slice::<Value>(&fs::read(folder.path(target)).unwrap()).unwrap();
    }
    assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 5);
}

#[test]
fn a_pipe_or_a_descriptor_is_written_to_and_not_replaced() {
    let cases = [
        "mkfifo pipe; cat pipe & \"$0\" --json pipe echo first; wait; test -p pipe",
        "\"$0\" --json /dev/stdout echo first > log; cat log",
        "\"$0\" --json /dev/fd/3 echo first 3> log >&3; cat log",
    ];
    for script in cases {
        let run = shell(&with_report(), script);
        assert!(
            run.status == 0 && run.stdout.starts_with("first\n{") && run.stdout.ends_with("}\n"),
            "{script}: {run:?}"
        );
    }
}

#[test]
fn every_sarif_result_has_a_file_and_a_line() {
    let source = "#include \"example.h\"\nint main(void) { start(CORE_33); glEnable(1); }";
    let stripped = Program::from_source("main.c", source, &["-s", "-lEGL", "-lOpenGL"]);
    stripped.write(
        "bare.json",
        json!({"version": 1, "command": ["./game"], "findings": [{"rule": "gl-error"}]}).to_string(),
    );
    for (arguments, file) in
        [(&["--sarif", "-", "./app"][..], "app"), (&["report", "bare.json", "--sarif", "-"], "game")]
    {
        let log: Value = serde_json::from_str(&stripped.glwhy(arguments).stdout).unwrap();
        let expected = json!({"artifactLocation": {"uri": file}, "region": {"startLine": 1}});
        assert_eq!(log["runs"][0]["results"][0]["locations"][0]["physicalLocation"], expected);
    }
}

#[test]
fn a_large_report_takes_memory_in_proportion() {
    let folder = with_report();
    let mut report: Value = serde_json::from_slice(&fs::read(folder.path("known.json")).unwrap()).unwrap();
    report["findings"] = vec![report["findings"][0].clone(); 8000].into();
    let text = report.to_string();
    folder.write("large.json", &text);
    let kibibytes = (8 * text.len() + (8 << 20)) >> 10;
    let run = shell(&folder, &format!("ulimit -d {kibibytes}; \"$0\" report large.json --json a --sarif b"));
    assert_eq!(run.status, 0, "{}", run.stderr);
}

#[test]
fn settings_from_above_are_named_and_obeyed_only_if_they_are_the_users() {
    let folder = with_report();
    fs::create_dir(folder.path("build")).unwrap();
    folder.write("glwhy.toml", "fail-on = 'error'");
    let from_below = || shell(&folder, "cd build; \"$0\" report ../known.json");
    let path = fs::canonicalize(folder.path("glwhy.toml")).unwrap();
    let run = from_below();
    assert!(run.status == 1 && run.stderr.contains(&format!("using the settings in {}", path.display())), "{run:?}");

    // Only root can give a file away.
    if std::os::unix::fs::chown(&path, Some(65534), None).is_ok() {
        let run = from_below();
        assert!(run.status == 0 && run.stderr.contains(&format!("ignoring {}", path.display())), "{run:?}");
    }
}

#[test]
fn a_suppressed_line_of_a_saved_finding_hides_no_other_line() {
    let at = |file: &str| json!({"file": file, "line": 1});
    let finding = json!({"rule": "gl-error", "severity": "error", "location": at("old.c"), "also_at": [{"location": at("new.c")}]});
    let folder = Program::command(&[]);
    folder.write("report.json", json!({"version": 1, "calls": 1, "findings": [finding]}).to_string());
    for (pattern, status) in [("old.c", 1), ("*.c", 0)] {
        folder.write("glwhy.toml", format!("fail-on = 'error'\n[[suppress]]\nfile = '{pattern}'"));
        let run = folder.glwhy(&["report", "report.json"]);
        assert_eq!((run.status, run.stdout.contains("--> new.c:1")), (status, status == 1), "{}", run.stdout);
    }
}
