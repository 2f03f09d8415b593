//! What fails a saved report: levels, suppressions, baselines and `glwhy.toml`.

use crate::support::{FIXTURES, Program, Run};
use glwhy_report::{Report, Severity};
use std::fs;

const ALL: &str = "negative-size shader-compile-error all-faces-culled driver-message";

/// A folder with the stored report and baseline.
fn stored() -> Program {
    let folder = Program::command(&[]);
    for name in ["report.json", "baseline.json"] {
        folder.write(name, fs::read(format!("{FIXTURES}/version-1/{name}")).unwrap());
    }
    folder
}

/// `glwhy report` on the stored report, with the judged report parsed.
fn judged(folder: &Program, options: &[&str]) -> Run {
    let run = folder.glwhy(&[&["report", "report.json", "--json", "-"], options].concat());
    Run { report: serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}", run.stderr)), ..run }
}

fn rules(report: &Report) -> String {
    report.findings.iter().map(|finding| &*finding.rule).collect::<Vec<_>>().join(" ")
}

#[test]
fn fail_on_looks_at_the_levels_that_the_user_set() {
    let cases: [(&[&str], _); 7] = [
        (&[], 0),
        (&["--fail-on", "error"], 1),
        (&["--fail-on", "error", "--allow", "negative-size"], 1),
        (&["--fail-on", "error", "--allow", "negative-size,shader-compile-error"], 0),
        (&["--fail-on", "error", "--warn", "negative-size", "--warn", "shader-compile-error"], 0),
        (&["--fail-on", "warning", "--allow", "negative-size,shader-compile-error"], 1),
        (&["--fail-on", "error", "-A", "negative-size,shader-compile-error", "-D", "driver-message"], 1),
    ];
    for (options, status) in cases {
        assert_eq!(judged(&stored(), options).status, status, "{options:?}");
    }
}

#[test]
fn each_kind_of_suppression_covers_only_its_own() {
    let cases = [
        ("rule = 'negative-size'", Some("negative-size")),
        ("file = 'lights.c'", Some("negative-size")),
        ("file = './third_party/'", Some("shader-compile-error")),
        ("file = 'shaders/*.frag'", Some("shader-compile-error")),
        ("function = 'ui::load'", Some("shader-compile-error")),
        ("function = 'set_*'", Some("negative-size")),
        ("function = 'glDrawArrays'", Some("all-faces-culled")),
        ("library = 'libSDL2*'", Some("driver-message")),
        ("group = 'scene'", Some("negative-size")),
        ("file = 'ights.c'", None),
        ("library = 'libglut'", None),
        ("group = 'scene'\nrule = 'gl-error'", None),
    ];
    let folder = stored();
    for (conditions, hidden) in cases {
        folder.write("glwhy.toml", format!("[[suppress]]\n{conditions}"));
        let report = judged(&folder, &[]).report;
        let left: Vec<_> = ALL.split(' ').filter(|&rule| Some(rule) != hidden).collect();
        assert_eq!((rules(&report), report.suppressed), (left.join(" "), hidden.is_some().into()), "{conditions}");
    }
}

#[test]
fn the_stored_settings_and_baseline_still_work_from_a_subfolder() {
    let folder = stored();
    let settings = fs::read_to_string(format!("{FIXTURES}/version-1/glwhy.toml")).unwrap();
    fs::create_dir(folder.path("build")).unwrap();
    for saved in [settings.clone(), format!("\u{feff}{}", settings.replace('\n', "\r\n"))] {
        folder.write("glwhy.toml", saved);
        let run = Run::of(crate::support::glwhy().current_dir(folder.path("build")).args(["report", "../report.json"]));
        assert_eq!(run.status, 0, "{}", run.stderr);
        let summary = "glwhy: 2 warnings (4 times) in 600 frames; 1 in the baseline; 1 suppressed\n";
        let start = if cfg!(windows) { "src/main.c(97,9): warning " } else { "src/main.c:97:9: warning: " };
        assert!(run.stdout.starts_with(start) && run.stdout.ends_with(summary), "{}", run.stdout);
    }
    assert_eq!(judged(&folder, &["--deny", "driver-message"]).only("driver-message").severity, Severity::Error);
    assert_eq!(rules(&judged(&folder, &["--no-config"]).report), ALL);
}

#[test]
fn a_mistake_in_the_settings_names_its_line_and_the_nearest_word() {
    let cases: [(&[u8], _); 9] = [
        (b"version = 1\nfail_on = 'error'", "line 2: unknown key `fail_on`; did you mean `fail-on`?"),
        (b"\n[[suppress]]\nfiel = 'a.c'", "line 3: unknown key `fiel`; did you mean `file`?"),
        (b"allow = ['negativ-size']", "line 1: no rule is named `negativ-size`; did you mean `negative-size`?"),
        (b"fail-on = 'warnings'", "line 1: unknown value `warnings`; did you mean `warning`?"),
        (b"[[suppress]]\nreason = 'noisy'", "would hide everything"),
        (b"version = 2\nnew-key = 1", "it has version 2"),
        (b"\nframes = ", "line 2: "),
        (b"\xff\xfev\0", "not saved as UTF-8"),
        (&[b'#'; 2 << 20], "larger than 1 MiB"),
    ];
    let folder = stored();
    for (settings, message) in cases {
        folder.write("glwhy.toml", settings);
        let run = folder.glwhy(&["echo", "started"]);
        assert_eq!((run.status, &*run.stdout), (125, ""));
        assert!(
            run.stderr.starts_with("glwhy: cannot use glwhy.toml: ") && run.stderr.contains(message),
            "{}",
            run.stderr
        );
    }
}
