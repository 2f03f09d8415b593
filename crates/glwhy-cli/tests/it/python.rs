//! Findings in Python programs point at the script's own lines.

use crate::support::{PROGRAMS, Program};
use glwhy_report::Finding;

/// The script, which the system's Python runs from a folder whose name is not ASCII.
const SCRIPT: &str = "сцена/scene.py";

fn source() -> String {
    std::fs::read_to_string(format!("{PROGRAMS}/python/scene.py")).unwrap()
}

fn scene(mistake: &str) -> Program {
    let program = Program::command(&["/usr/bin/python3", SCRIPT, mistake]);
    std::fs::create_dir(program.path(SCRIPT).parent().unwrap()).unwrap();
    program.write(SCRIPT, source());
    program
}

fn place(comment: &str) -> String {
    let line = source().lines().position(|line| line.ends_with(&format!("# {comment}"))).unwrap() + 1;
    format!("{SCRIPT}:{line}")
}

fn place_of(finding: &Finding) -> String {
    finding.location.as_ref().map_or_else(String::new, |location| format!("{}:{}", location.file, location.line))
}

#[test]
fn a_correct_program_is_quiet() {
    let run = scene("none").watch_unchanged(&[]);
    run.assert_quiet();
    assert_eq!((run.stdout.as_str(), run.report.frames), ("[255, 128, 0, 255]\n", 5));
}

#[test]
fn a_finding_and_its_related_places_are_in_the_script() {
    let run = scene("size").watch(&[]);
    let finding = run.only("vertices-past-buffer");
    assert_eq!(place_of(finding), place("draw"));
    let related = finding.related.iter().filter_map(|it| Some(format!("{}:{}", it.file.as_ref()?, it.line?)));
    assert_eq!(related.collect::<Vec<_>>(), [place("describe"), place("upload")]);
    let own = finding.stack.iter().filter(|frame| frame.user).filter_map(|frame| frame.function.as_deref());
    assert_eq!(own.collect::<Vec<_>>(), ["draw_scene", "<module>"]);
}

#[test]
fn like_errors_on_two_lines_stay_apart_and_still_raise() {
    for strategy in ["callback", "poll"] {
        let run = scene("errors").watch_unchanged(&["--strategy", strategy]);
        assert_eq!(run.stdout, "caught 1281\n".repeat(6));
        let found: Vec<_> = run.faults().into_iter().map(|finding| (place_of(finding), finding.count)).collect();
        assert_eq!(found, [(place("first of two"), 3), (place("second of two"), 3)], "{}", run.stderr);
    }
}

#[test]
fn each_thread_has_its_own_frames() {
    let run = scene("thread").watch_unchanged(&[]);
    let finding = run.only("negative-size");
    assert_eq!(place_of(finding), place("on a thread"));
    assert_eq!(finding.stack.iter().find(|frame| frame.user).unwrap().function.as_deref(), Some("größe"));
}

#[test]
fn threads_with_and_without_the_gil_survive_shutdown() {
    let run = scene("shutdown").watch_unchanged(&[]);
    let places: Vec<_> = run.faults().into_iter().map(place_of).collect();
    assert!(places.contains(&place("at exit")) && places.contains(&place("until the end")), "{}", run.stderr);
}
