//! Naming a target, printing it, and the files that users keep.

use super::cases::assert_nothing_about_target;
use crate::support::{FIXTURES, Program};
use std::collections::BTreeMap;

/// The last value of each limit that `glwhy info` lists.
pub fn promised_limits(target: &str) -> BTreeMap<String, i64> {
    let listing = Program::command(&[]).glwhy(&["info", "--target", target]).stdout;
    let limit = |line: &str| {
        let words: Vec<_> = line.split_once(" [")?.0.split_whitespace().collect();
        Some((words.first().filter(|it| it.starts_with("GL_"))?.to_string(), words.last()?.parse().ok()?))
    };
    listing.lines().filter_map(limit).collect()
}

fn wide_lines() -> Program {
    Program::drawing("CORE_33", "glLineWidth(2);")
}

#[test]
fn every_built_in_target_prints_each_fact_with_its_source() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/targets")).unwrap() {
        let name = entry.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned();
        let run = Program::command(&[]).glwhy(&["info", "--target", &name]);
        let (facts, sources) = run.stdout.split_once("\nSources\n").unwrap_or_else(|| panic!("{name}: {run:?}"));
        let marks: Vec<_> =
            facts.lines().filter(|it| it.starts_with("    ")).map(|it| it.rsplit(' ').next().unwrap()).collect();
        assert!(
            marks.len() > 10 && marks.iter().all(|it| it.starts_with('[') && sources.contains(it)),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    for (typed, advice) in [
        ("macOSX", "`macos`"),
        ("webgl", "`webgl"),
        ("GLES2", "`es2.0`"),
        ("gl3.4", "`gl3.3`"),
        ("mcos", "`macos`"),
        ("playstation", "macos, webgl1"),
    ] {
        let run = Program::command(&[]).glwhy(&["--target", typed, "true"]);
        assert!(run.status == 125 && run.stderr.contains(advice), "{run:?}");
    }
}

#[test]
fn a_bad_file_gets_its_line() {
    let head = "version = 1\ntitle = \"Kiosk\"\n[[context]]\napi = \"es\"\nversion = \"2.0\"\nglsl = [\"100\"]\n[[facts]]\nsource = \"x\"\n";
    let cases = [
        (
            format!("{head}limits.GL_MAX_TEXTURE_SIZ = 1"),
            "line 9: no enumerant is named `GL_MAX_TEXTURE_SIZ`; did you mean",
        ),
        (format!("{head}limits.GL_MAX_TEXTURE_SIZE = \"large\""), "line 9: a limit is a whole number"),
        (format!("{head}restrictions = [\"no-wide-line\"]"), "line 9: unknown value `no-wide-line`; did you mean"),
        (format!("{head}limits.GL_MAX_SAMPLES = -1"), "line 7: GL_MAX_SAMPLES is negative"),
        (format!("{head}extension = []"), "line 9: unknown key `extension`"),
        (format!("{head}without = [\"glClear\"]"), "line 7: `without` needs `instead`"),
        (format!("{head}api = \"core\""), "line 7: no context has the `api`"),
        (head.replace("Kiosk", ""), "a `title` is empty"),
        (head.replace("2.0", "two"), "line 5: `two` is no version"),
        (head.replace("100", "330"), "line 3: `glsl` has no version for this `api`"),
        (head.replace("= 1", "= 2"), "version 2"),
        (head.replace("\"Kiosk\"", "\"Kiosk"), "line 2:"),
    ];
    let folder = Program::command(&[]);
    for (text, says) in cases {
        folder.write("kiosk.toml", text);
        let run = folder.glwhy(&["info", "--target", "kiosk.toml"]);
        assert!(run.status == 125 && run.stderr.contains("kiosk.toml") && run.stderr.contains(says), "{says}: {run:?}");
    }
}

#[test]
fn a_saved_driver_is_judged_as_itself() {
    let program = Program::drawing(
        "CORE_33",
        "GLuint b; glCreateBuffers(1, &b); render_target(4096, 1); glClear(GL_COLOR_BUFFER_BIT);",
    );
    assert_eq!(program.glwhy(&["info", "--save", "own.toml"]).status, 0);
    assert_nothing_about_target(&program.watch_unchanged(&["--target", "own.toml"]));

    let older =
        program.env("MESA_GL_VERSION_OVERRIDE", "3.3").env("MESA_EXTENSION_OVERRIDE", "-GL_ARB_direct_state_access");
    assert_eq!(older.glwhy(&["info", "--save", "older.toml"]).status, 0);
    let run = program.watch(&["--target", "older.toml"]);
    assert!(run.only("function-not-on-target").message.starts_with("OpenGL 3.3 core"), "{}", run.stderr);
}

#[test]
fn files_of_version_1_open_whole() {
    let listing =
        |name: &str| Program::command(&[]).glwhy(&["info", "--target", &format!("{FIXTURES}/version-1/{name}")]).stdout;
    let facts = [
        "Kiosk's browser: OpenGL ES 2.0",
        "GLSL 100",
        "512 [1], usually 1024 [1]",
        "1, 4 [1]",
        "GL_OES_texture_npot [1]",
        "WEBGL_depth_texture [1]",
        "GL_DEPTH24_STENCIL8 [1]",
        "glShaderBinary [1]",
        "GL_RGBA16F [1]",
        "GL_RGBA32F [1]",
        "glLineWidth refuses a width above 1 [1]",
        "GL_MAX_VARYING_VECTORS",
    ];
    let written = listing("target.toml");
    assert!(facts.iter().all(|it| written.contains(it)) && !written.contains("powers of two"), "{written}");

    let (stored, saved) = (
        std::fs::read_to_string(format!("{FIXTURES}/version-1/saved-target.toml")).unwrap(),
        listing("saved-target.toml"),
    );
    let mut names = stored.split(['"', ' ', '\n']).filter(|it| it.starts_with("GL_")).peekable();
    assert!(names.peek().is_some() && names.all(|it| saved.contains(&format!(" {it} "))), "{saved}");
}

#[test]
fn the_settings_file_names_a_target_and_the_command_line_wins() {
    let program = wide_lines();
    program.write("glwhy.toml", "target = \"macos\"\n");
    let run = program.watch(&[]);
    assert_eq!((run.only("call-forbidden-on-target").count, run.report.target.as_deref()), (1, Some("macOS")));
    assert_eq!(program.watch(&["--target", "gl3.3"]).report.target.as_deref(), Some("OpenGL 3.3"));

    std::fs::create_dir(program.path("ci")).unwrap();
    program.write("ci/mac.toml", include_str!("../../../targets/macos.toml"));
    program.write("ci/settings.toml", "target = \"mac.toml\"\n");
    program.watch(&["--config", "ci/settings.toml"]).only("call-forbidden-on-target");
}

#[test]
fn a_report_cannot_replace_the_target() {
    let (program, text) = (wide_lines(), include_str!("../../../targets/macos.toml"));
    program.write("mac.toml", text);
    assert_eq!(program.glwhy(&["--target", "mac.toml", "--json", "mac.toml", "./app"]).status, 125);
    assert_eq!(std::fs::read_to_string(program.path("mac.toml")).unwrap(), text);
}
