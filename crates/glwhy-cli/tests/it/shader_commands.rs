//! `glwhy shader` and `glwhy log`.

use crate::support::{Program, Run, glwhy};
use glwhy_report::{Finding, Report};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

const VERTEX: &str = "#version 330 core\nout vec2 uv;\nvoid main() { uv = vec2(0.0); gl_Position = vec4(uv, uv); }\n";
const FRAGMENT: &str =
    "#version 330 core\nin vec2 uv;\nout vec4 colour;\nvoid main() {\n    colour = vec4(uv, uv);\n}\n";

fn folder(files: &[(&str, &str)]) -> Program {
    let folder = Program::command(&[]);
    for (name, text) in files {
        std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
        folder.write(name, text);
    }
    folder
}

fn check(folder: &Program, arguments: &[&str]) -> Run {
    let run = folder.glwhy(&[&["shader", "--json"], arguments].concat());
    Run { report: serde_json::from_str(&run.stdout).expect(&run.stderr), ..run }
}

fn places(finding: &Finding) -> Vec<(&str, u32)> {
    finding.shader.iter().map(|line| (line.file.as_deref().unwrap(), line.line)).collect()
}

#[test]
fn correct_shaders_pass_in_each_kind_of_context() {
    let folder = folder(&[
        ("a.vert", VERTEX),
        ("a.frag", FRAGMENT),
        ("b.frag", FRAGMENT),
        ("old_vs.glsl", "void main() { gl_Position = ftransform(); }"),
        ("es.frag.glsl", "#version 300 es\nout lowp vec4 c;\nvoid main() { c = vec4(1.0); }"),
        ("sum.txt", "#version 430\nlayout(local_size_x = 1) in;\nvoid main() {}"),
    ]);
    for (arguments, said) in [
        (&["a.vert", "a.frag"][..], "2 shaders compile and link (OpenGL"),
        (&["a.frag", "b.frag"], "were not linked"),
        (&["old_vs.glsl"], "old_vs.glsl compiles"),
        (&["es.frag.glsl"], "compiles (OpenGL ES"),
        (&["--stage", "comp", "sum.txt"], "sum.txt compiles"),
    ] {
        let run = folder.glwhy(&[&["shader"], arguments].concat());
        assert!(run.status == 0 && run.stdout.contains(said) && run.stdout.lines().count() == 1, "{run:?}");
    }
}

#[test]
fn a_link_error_shows_both_stages() {
    let folder =
        folder(&[("a.vert", VERTEX), ("a.frag", &FRAGMENT.replace("in vec2", "in vec4").replace("uv, uv", "uv"))]);
    let run = check(&folder, &["a.frag", "a.vert"]);
    assert_eq!(run.status, 1);
    assert_eq!(places(run.only("program-interface-mismatch")), [("a.vert", 2), ("a.frag", 2)]);
}

#[test]
fn errors_point_into_included_files_and_past_them() {
    let main = "#version 330 core\n#include \"near.glsl\"\n// #include \"absent\"\n#include <far.glsl>\nvoid main() { moon; }\n";
    let near = "#pragma once\n#include <far.glsl>\nfloat near() { return 0.0; }";
    let far = "#ifndef FAR\n#define FAR\n#include \"../near.glsl\"\nfloat far() { return SUN; }\n#endif\n";
    let folder = folder(&[("a.frag", main), ("near.glsl", near), ("lib/far.glsl", far)]);
    let all =
        |run: Run| run.report.findings.iter().map(|finding| format!("{:?}", places(finding)[0])).collect::<Vec<_>>();
    assert_eq!(all(check(&folder, &["-I", "lib", "a.frag"])), [r#"("lib/far.glsl", 4)"#, r#"("a.frag", 5)"#]);
    assert_eq!(all(check(&folder, &["-Ilib", "-DSUN=1.0", "a.frag"])), [r#"("a.frag", 5)"#]);
}

#[test]
fn a_prelude_goes_in_front_whichever_file_has_the_version() {
    let prelude = "struct Lamp { vec4 colour; };\nvec4 glow() { vec4 sum; return sum; }";
    let body = "uniform Lamp lamp;\nout vec4 colour;\nvoid main() { colour = glow() + lamp.MEMBER; }\n";
    let version = "#version 330 core\n";
    for [in_prelude, in_shader] in [[version, ""], ["", version], ["#version 110\n", version]] {
        let body = format!("{in_shader}{body}");
        let folder = folder(&[
            ("engine.glsl", &format!("{in_prelude}{prelude}")),
            ("a.frag", &body.replace("MEMBER", "colour")),
            ("b.frag", &body.replace("MEMBER", "color")),
        ]);
        let [first, second] = [in_prelude, in_shader].map(|it| it.lines().count() as u32);
        let run = check(&folder, &["--prelude", "engine.glsl", "a.frag", "a.frag"]);
        assert_eq!(places(run.only("shader-variable-never-assigned"))[0], ("engine.glsl", first + 2));
        let run = check(&folder, &["--prelude", "engine.glsl", "b.frag"]);
        assert_eq!(places(run.only("shader-unknown-member")), [("b.frag", second + 3), ("engine.glsl", first + 1)]);
    }
}

#[test]
fn an_output_that_a_local_hides_is_one_finding() {
    let (vertex, fragment) = (VERTEX.replace("{ uv", "{ vec2 uv"), FRAGMENT.replace("  colour =", "  vec4 colour ="));
    let folder = folder(&[("a.vert", &vertex), ("a.frag", FRAGMENT), ("b.frag", &fragment)]);
    assert_eq!(places(check(&folder, &["b.frag"]).only("shader-output-unset")), [("b.frag", 3), ("b.frag", 5)]);
    let findings = check(&folder, &["a.vert", "a.frag"]).report.findings;
    assert_eq!(findings.iter().map(|it| &it.rule).collect::<Vec<_>>(), ["program-input-undefined"]);
}

#[test]
fn a_file_gives_the_same_result_however_it_was_saved() {
    let faulty = FRAGMENT.replace("colour =", "color =");
    let folder = folder(&[]);
    let result = |bytes: Vec<u8>| {
        folder.write("a.frag", bytes);
        let run = check(&folder, &["-DX", "a.frag"]);
        let finding = &run.report.findings[0];
        (run.report.findings.len(), finding.rule.clone(), finding.shader[0].line)
    };
    let latin = [faulty.replacen('\n', " // caf?\n", 2).into_bytes()]
        .concat()
        .iter()
        .map(|&byte| if byte == b'?' { 0xE9 } else { byte })
        .collect();
    for bytes in [
        faulty.clone().into(),
        faulty.replace('\n', "\r\n").into(),
        faulty.replace(' ', "\t").into(),
        faulty.trim_end().into(),
        latin,
    ] {
        assert_eq!(result(bytes), (1, "shader-misspelt-name".into(), 5));
    }
    let marked = format!("\u{feff}{FRAGMENT}");
    assert_eq!(
        result(marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        (1, "shader-source-utf16".into(), 1)
    );
    assert_eq!(result(marked.into()), (1, "shader-byte-order-mark".into(), 1));
}

#[test]
fn what_keeps_a_check_from_running_is_named() {
    let folder = folder(&[
        ("a.frag", FRAGMENT),
        ("plain.glsl", FRAGMENT),
        ("lost.frag", "\n#include \"gone.glsl\"\n"),
        ("ring.frag", "#include \"ring.glsl\"\n"),
        ("ring.glsl", "#include \"ring.frag\"\n"),
        ("huge.frag", &" ".repeat(3 << 20)),
    ]);
    let without_driver = folder.env("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json");
    for (folder, file, said) in [
        (&folder, "absent.frag", "cannot read absent.frag"),
        (&folder, "plain.glsl", "cannot tell the stage of plain.glsl"),
        (&folder, "lost.frag", "lost.frag:2: cannot find the included file gone.glsl"),
        (&folder, "ring.frag", "include cycle: ring.frag:1 includes ring.glsl:1 includes ring.frag again"),
        (&folder, "huge.frag", "larger than the limit of 2 MiB"),
        (&without_driver, "a.frag", "no usable OpenGL driver"),
    ] {
        let run = folder.glwhy(&["shader", file]);
        assert!(run.status == 125 && run.stderr.contains(said), "{run:?}");
    }
}

#[test]
fn watching_checks_again_when_an_included_file_is_saved() {
    let folder = folder(&[("a.frag", "#version 330\n#include \"b.glsl\"\n"), ("b.glsl", "void main() { sun; }")]);
    let mut command = glwhy();
    let mut child = command
        .args(["shader", "--watch", "--json"])
        .arg(folder.path("a.frag"))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut reports = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(|line| serde_json::from_str::<Report>(&line.unwrap()).unwrap());
    let before = reports.next().unwrap().findings.len();
    folder.write("b.glsl", "void main() {}");
    let after = reports.next().unwrap().findings.len();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!((before, after), (1, 0));
}

#[test]
fn a_pasted_log_is_parsed_and_placed_on_the_shader_that_it_fits() {
    let log = "Fragment shader failed to compile with the following errors:\r\nERROR: 0:5: error(#143) Undeclared identifier: color\r\n";
    let folder = folder(&[("log.txt", log), ("a.vert", VERTEX), ("a.frag", &FRAGMENT.replace("colour =", "color ="))]);
    let parsed: serde_json::Value = serde_json::from_str(&folder.glwhy(&["log", "--json", "log.txt"]).stdout).unwrap();
    let entry = serde_json::json!({"severity": "error", "string": 0, "line": 5, "column": null, "code": "143", "file": null,
        "message": "Undeclared identifier: color"});
    assert_eq!(parsed, serde_json::json!({"entries": [entry]}));
    assert!(folder.glwhy(&["log", "log.txt"]).stdout.contains("at line 5"));

    let run = folder.glwhy(&["log", "log.txt", "--source", "a.vert", "a.frag"]);
    assert!(run.stdout.contains("did you mean `colour`?") && run.stdout.contains("a.frag:5:5"), "{run:?}");
}

#[test]
fn a_pasted_link_log_is_explained_from_both_sources() {
    let log = "ERROR: Input of fragment shader 'UV' not written by vertex shader\n";
    let folder = folder(&[("log.txt", log), ("a.vert", VERTEX), ("a.frag", &FRAGMENT.replace("uv", "UV"))]);
    let run = folder.glwhy(&["log", "log.txt", "--source", "a.vert", "a.frag"]);
    assert!(run.stdout.contains("program-input-unmatched") && run.stdout.contains("out vec2 uv;"), "{run:?}");
}
