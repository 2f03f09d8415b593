//! One mistake is one finding and two are two, wherever helpers and loops put their calls.

use crate::support::{FIXTURES, PROGRAMS, Program, Run};
use glwhy_report::{Finding, Report};
use serde_json::Value;
use std::fs;

const LIBRARIES: &[&str] = &["-lEGL", "-lOpenGL"];

/// Each kind of `one_helper.c`, with a word from the message of its old mistake and of its new one.
const PAIRS: [(&str, [&str; 2]); 6] = [
    ("uniforms", ["`gain`", "`fog`"]),
    ("enums", ["0x1234", "0x4321"]),
    ("small-enums", ["77", "78"]),
    ("buffers", ["buffer 2", "buffer 3"]),
    ("textures", ["texture 2", "texture 3"]),
    ("unset", ["`span`", "`reach`"]),
];

/// Each kind of `seven_lines.c` whose finding is at the draws, with its rule.
const SEVENS: [(&str, &str); 8] = [
    ("mipmaps", "mipmaps-missing"),
    ("uniform", "uniform-never-set"),
    ("block", "block-without-buffer"),
    ("no-program", "draw-without-program"),
    ("layout", "stride-not-in-bytes"),
    ("unit", "texture-on-wrong-unit"),
    ("nan", "uniform-not-finite"),
    ("vertex-array", "no-vertex-array"),
];

fn program(helpers: &str, statements: &str) -> Program {
    let source = format!("#include \"example.h\"\n{helpers}\nint main(void) {{\nstart(CORE_33);\n{statements}\n}}");
    Program::from_source("main.c", &source, LIBRARIES)
}

fn the_fault(run: &Run) -> &Finding {
    let printed = run.stderr.lines().filter(|line| line.starts_with("error[") || line.starts_with("warning[")).count();
    assert_eq!((run.faults().len(), printed), (1, 1), "{}", run.stderr);
    run.faults()[0]
}

/// A program of `tests/programs` with all its lines moved, built in another way.
fn rebuilt(name: &str) -> Program {
    let source = fs::read_to_string(format!("{PROGRAMS}/{name}")).unwrap().replace("\n    ", "\n\n\t");
    Program::from_source(name, &source, &[&["-no-pie", "-O1"], LIBRARIES].concat())
}

/// Runs the program, and returns the path of a copy of its report.
fn baseline_of(program: &Program) -> String {
    program.watch(&[]);
    fs::rename(program.path("report.json"), program.path("known.json")).unwrap();
    program.path("known.json").to_str().unwrap().to_owned()
}

/// The exit status, and whether each error or warning is known.
fn judged(program: &Program, baseline: &str) -> (i32, Vec<bool>) {
    let run = program.watch(&["--baseline", baseline]);
    (run.status, run.faults().iter().map(|finding| finding.known).collect())
}

#[test]
fn two_mistakes_through_one_helper_are_two_findings() {
    let program = Program::compile("one_helper.c");
    for (kind, words) in PAIRS {
        let run = program.args(&[kind]).watch(&[]);
        let faults = run.faults();
        assert_eq!(faults.len(), 2, "{}", run.stderr);
        assert_eq!(faults[0].location, faults[1].location);
        for (finding, word) in faults.iter().zip(words) {
            assert!(finding.message.contains(word) && run.stderr.contains(&finding.message), "{}", run.stderr);
        }
    }
}

#[test]
fn one_mistake_at_seven_lines_is_one_finding_that_names_them() {
    let program = Program::compile("seven_lines.c");
    let lines: Vec<_> = (1..=7).map(|number| program.line_with(&format!("// draw {number}"))).collect();
    for (kind, rule) in SEVENS {
        let run = program.args(&[kind]).watch(&[]);
        let finding = the_fault(&run);
        let places = finding.location.iter().chain(finding.also_at.iter().flat_map(|other| &other.location));
        assert_eq!((&*finding.rule, places.map(|at| at.line).collect::<Vec<_>>()), (rule, lines.clone()));
        let summary = run.stderr.lines().last().unwrap();
        assert!(summary.starts_with("glwhy: 1 ") && run.stderr.contains(&format!("seven_lines.c:{}", lines[6])));
    }
    assert_eq!(the_fault(&program.args(&["link"]).watch(&[])).rule, "program-interface-mismatch");
    assert_eq!(program.args(&["note"]).watch(&[]).only("uniform-never-set").also_at.len(), 6);
}

const LOADER: &str = "static GLuint load(void) {
    GLuint made = texture_2d(2, 2);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return made;
}
static void draw(GLuint texture) { glBindTexture(GL_TEXTURE_2D, texture); glDrawArrays(GL_TRIANGLES, 0, 3); }";

#[test]
fn a_loop_over_faulty_objects_is_one_finding() {
    let textures = "use_textured(); triangle(); for (int i = 0; i < 300; i++) draw(load());";
    let buffers = "for (int i = 1; i <= 20000; i++) {
        GLuint made = buffer(GL_ARRAY_BUFFER, i % 50 + 1, NULL);
        char label[32];
        glObjectLabel(GL_BUFFER, made, sprintf(label, \"GL_MESH_%d\", i), label);
        glBufferSubData(GL_ARRAY_BUFFER, i, 64, VERTEX);
    }";
    let counts = "use_plain(); triangle(); EACH_FRAME { glDrawArrays(GL_TRIANGLES, frame, 6 + 3 * frame); }";
    let enums = "for (int i = 0; i < 20000; i++) glDisable(0x7000 + i % 500);";
    for (statements, least) in [(textures, 300), (buffers, 20000), (counts, 4), (enums, 20000)] {
        let run = program(LOADER, statements).watch(&[]);
        assert!(the_fault(&run).count >= least, "{}", run.stderr);
    }
}

/// A helper with a wrong line, what comes before its callers, and a caller in which `#` stands for its number.
fn faulty_helpers() -> [(String, String, &'static str); 4] {
    let names: Vec<_> = (0..51).map(|number| format!("u{number}")).collect();
    let shader = format!(
        "uniform float {} = 1.; out vec4 c; void main() {{ c = vec4({}); }}",
        names.join(" = 1., "),
        names.join("+")
    );
    let setter =
        "static GLuint made; static void set(const char *name) { glUniform1i(glGetUniformLocation(made, name), 1); }";
    let mesh = "static void mesh(void) { triangle(); glDrawArrays(GL_TRIANGLES, 0, 6); }";
    [
        ("static void begin(void) { glEnable(0x1234); }".into(), String::new(), "begin();"),
        (setter.into(), format!("made = use(VERTEX, \"#version 330\\n{shader}\");"), "set(\"u#\");"),
        (LOADER.into(), "use_textured(); triangle();".into(), "GLuint t# = load();\ndraw(t#);"),
        (mesh.into(), "use_plain();".into(), "mesh();"),
    ]
}

#[test]
fn a_wrong_line_in_a_helper_is_one_finding_and_stays_known_with_other_callers() {
    for (helper, opening, caller) in faulty_helpers() {
        let with_callers = |numbers: std::ops::Range<u32>| {
            let calls: Vec<_> = numbers.rev().map(|number| caller.replace('#', &number.to_string())).collect();
            program(&helper, &format!("{opening}\n{}", calls.join("\n")))
        };
        let fifty = with_callers(0..50);
        assert_eq!(the_fault(&fifty.watch(&[])).count, 50, "{helper}");
        let baseline = baseline_of(&fifty);
        assert_eq!(judged(&with_callers(0..51), &baseline), (0, vec![true]), "{helper}");
        assert_eq!(judged(&with_callers(3..5), &baseline).0, 0, "{helper}");
    }
}

#[test]
fn a_known_mistake_does_not_hide_a_helper_that_now_fails_for_all() {
    let [_, (helper, opening, _), ..] = faulty_helpers();
    let one = program(&helper, &format!("{opening} set(\"u0\");"));
    let calls: String = (0..6).map(|number| format!("set(\"u{number}\");\n")).collect();
    let run = program(&helper, &(opening + &calls)).watch(&["--baseline", &baseline_of(&one)]);
    assert!(run.status == 1 && !the_fault(&run).known);
    assert!(run.stderr.contains("in the same way for `u1`, `u2`, `u3`, `u4` and 1 more"), "{}", run.stderr);
}

#[test]
fn a_baseline_tells_a_new_mistake_in_a_helper_from_the_known_one() {
    let (first, later) = (Program::compile("one_helper.c"), rebuilt("one_helper.c").env("RENUMBER", "1"));
    for (kind, _) in PAIRS {
        let baseline = baseline_of(&first.args(&[kind, "old"]));
        assert_eq!(judged(&later.args(&[kind, "old"]), &baseline), (0, vec![true]), "{kind}");
        assert_eq!(judged(&later.args(&[kind, "both"]), &baseline), (1, vec![true, false]), "{kind}");
        assert_eq!(judged(&later.args(&[kind, "new"]), &baseline), (1, vec![false]), "{kind}");
    }
}

#[test]
fn a_baseline_knows_a_mistake_at_whichever_of_its_lines_comes_first() {
    let (first, later) = (Program::compile("seven_lines.c"), rebuilt("seven_lines.c"));
    for (kind, _) in SEVENS {
        let baseline = baseline_of(&first.args(&[kind]));
        assert_eq!(judged(&later.args(&[kind, "without the first"]), &baseline), (0, vec![true]), "{kind}");
    }
}

#[test]
fn a_baseline_without_signatures_excuses_all_that_it_stood_for() {
    let (helper, seven) = (rebuilt("one_helper.c"), rebuilt("seven_lines.c"));
    let cases = [
        (&helper, "uniforms", 1, 2),
        (&helper, "buffers", 1, 2),
        (&helper, "textures", 2, 2),
        (&helper, "unset", 1, 2),
        (&seven, "mipmaps", 7, 1),
        (&seven, "layout", 1, 1),
    ];
    for (program, kind, then, now) in cases {
        let baseline = format!("{FIXTURES}/version-1/runs/{kind}.json");
        let stored: Report = serde_json::from_slice(&fs::read(&baseline).unwrap()).unwrap();
        let is_fault = |finding: &&Finding| finding.severity > glwhy_report::Severity::Note;
        assert_eq!(stored.findings.iter().filter(is_fault).count(), then, "{kind}");
        assert_eq!(judged(&program.args(&[kind]), &baseline), (0, vec![true; now]), "{kind}");
        assert_eq!(judged(&helper.args(&["enums"]), &baseline), (1, vec![false; 2]), "{kind}");
    }
}

#[test]
fn each_form_shows_the_caller_that_made_the_faulty_object() {
    for flags in [&[][..], &["-O2"]] {
        let program = Program::compile_with("one_helper.c", &[flags, LIBRARIES].concat()).args(&["textures", "old"]);
        let run = program.watch(&["--html", "page.html", "--sarif", "log.sarif"]);
        let [upload, caller] = ["// the upload", "// marble"].map(|text| program.line_with(text));
        let made = &the_fault(&run).related[0];
        assert_eq!((made.line, made.caller.as_ref().map(|at| at.line)), (Some(upload), Some(caller)), "{flags:?}");
        let functions: Vec<_> = made.stack.iter().take(3).flat_map(|frame| frame.function.as_deref()).collect();
        assert_eq!(functions, ["load", "material", "main"]);

        let page = fs::read_to_string(program.path("page.html")).unwrap();
        let (_, shown) = page.split_once(r#"<script id="contents""#).unwrap();
        for text in [&run.stderr, shown] {
            assert!(text.contains(&format!("level 0 was made here (from one_helper.c:{caller})")), "{text}");
            assert_eq!(text.matches("// marble").count(), 1, "{text}");
        }
        let schema = format!("{FIXTURES}/sarif-schema-2.1.0.json");
        program.shell_out(&["/usr/bin/python3", "-m", "jsonschema", "--instance", "log.sarif", &schema]);
        let log: Value = serde_json::from_slice(&fs::read(program.path("log.sarif")).unwrap()).unwrap();
        let results = log["runs"][0]["results"].as_array().unwrap();
        let result = results.iter().find(|result| result["ruleId"] == "mipmaps-missing").unwrap();
        assert_eq!(result["relatedLocations"][1]["physicalLocation"]["region"]["startLine"], caller);
        assert_eq!(result["stacks"][1]["message"]["text"], "level 0 was made here");
    }
}

#[test]
fn a_function_with_one_caller_shows_none() {
    for flags in [&[][..], &["-O2"]] {
        let run = Program::compile_with("seven_lines.c", &[flags, LIBRARIES].concat()).args(&["layout"]).watch(&[]);
        let described = &the_fault(&run).related[0];
        assert!(described.stack.len() > 1 && described.caller.is_none(), "{}", run.stderr);
        assert!(!run.stderr.contains("called from here"), "{}", run.stderr);
    }
}

#[test]
fn the_summary_of_a_run_with_a_cut_does_not_read_as_clean() {
    let folder = Program::command(&[]);
    folder.write("report.json", r#"{"version": 1, "calls": 9, "findings": [], "cuts": ["experiments on 5 draws"]}"#);
    assert_eq!(
        folder.glwhy(&["report", "report.json"]).stdout,
        "glwhy: left out: experiments on 5 draws\n\
         glwhy: no errors or warnings in 9 GL calls, but not everything was checked\n"
    );
}

#[test]
fn known_noise_of_the_driver_is_left_out() {
    let source = r#"#include "example.h"
        static void hear(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const char *text, const void *_) {
            puts(text);
        }
        int main(void) {
            start(COMPAT_45);
            GLuint plain = use_plain();
            triangle();
            glDrawArrays(GL_TRIANGLES, 0, 3);
            /* A second context gets variants of its own. */
            eglMakeCurrent(display, surface, surface, new_context(COMPAT_45, context));
            glEnable(GL_DEBUG_OUTPUT), glDebugMessageCallback(hear, NULL);
            glUseProgram(plain), triangle();
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }"#;
    let run = Program::from_source("main.c", source, &["-lEGL", "-lGL"]).watch(&[]);
    assert!(run.stdout.contains("shader variant"), "{}", run.stdout);
    assert!(run.report.findings.iter().all(|finding| finding.rule != "driver-message"), "{}", run.stderr);
}
