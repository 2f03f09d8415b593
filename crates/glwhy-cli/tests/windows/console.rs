//! What a console and an editor are given.

use crate::kit::{marked, on_console, path_of, program};
use crate::support::Program;
use std::fs;

#[test]
fn any_script_and_colours_show_and_the_console_stays_as_it_was() {
    let (folder, name) = (Program::command(&[]), "небо.frag");
    folder.write(name, "#version 330 core\nvoid main() { oops(); }\n");
    let run = on_console(&folder, "show", &[&path_of("scene"), "shader", name]);
    assert!(run.stdout.contains("небо.frag:2") && !run.stdout.contains("[0m"), "{run:#?}");
    assert!(run.stdout.ends_with("has red: 1\nis unchanged: 1\n"), "{}", run.stdout);
}

#[test]
fn a_report_on_the_console_keeps_its_script() {
    let folder = Program::command(&[]);
    folder.write("report.json", r#"{"version": 1, "findings": [], "command": ["игра"]}"#);
    for name in ["-", "CON"] {
        let run = on_console(&folder, "show", &["report", "report.json", "--json", name]);
        assert!(run.status == 0 && run.stdout.contains("\"игра\""), "{name}: {run:#?}");
    }
}

#[test]
fn short_output_has_the_form_that_visual_studio_links() {
    let run = program("endings", &[]).watch(&["--format", "short"]);
    let (place, rest) = run.stderr.split_once("): ").unwrap_or_else(|| panic!("{}", run.stderr));
    let (file, numbers) = place.rsplit_once('(').unwrap();
    assert!(file.ends_with("endings.c") && fs::exists(file).unwrap() && rest.starts_with("error"), "{}", run.stderr);
    assert_eq!(numbers.split(',').next().unwrap().parse(), Ok(marked("endings.c", "mistake").1));
}
