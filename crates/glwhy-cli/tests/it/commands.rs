//! The commands that need no program: `explain`, `info`, `generate` and help.

use crate::support::{Program, Run, assert_file_holds};

fn glwhy(arguments: &[&str]) -> Run {
    Program::command(&[]).glwhy(arguments)
}

#[test]
fn the_rule_reference_is_fresh() {
    assert_file_holds(
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/rules.md"),
        &glwhy(&["explain", "--markdown"]).stdout,
    );
}

#[test]
fn explain_lists_each_rule_once_and_prints_its_page() {
    let expected = glwhy_checks::rules().count() + glwhy_glsl::RULES.len() + glwhy_collect::RULES.len();
    assert_eq!(glwhy(&["explain"]).stdout.lines().count(), expected, "two rules share a name");
    let page = glwhy(&["explain", "negative-size"]).stdout;
    assert!(page.starts_with("negative-size\n\nSeverity: error\n") && page.contains("\nFix\n"), "{page}");
    assert!(!page.contains("```") && !page.contains('\u{1b}'), "{page}");
}

#[test]
fn explain_takes_an_error_as_people_see_it_printed() {
    for topic in ["1282", "0x502", "0X0502", "502", "GL_INVALID_OPERATION", "invalid_operation"] {
        let page = glwhy(&["explain", topic]).stdout;
        assert!(page.starts_with("GL_INVALID_OPERATION (1282, 0x0502)\n"), "{topic}: {page}");
    }
}

#[test]
fn explain_says_what_an_unknown_topic_may_be() {
    let cases = [
        ("negative_size", "did you mean `negative-size`?"),
        ("GL_INVALID_OPERATON", "did you mean `GL_INVALID_OPERATION`?"),
        ("36054", "it is GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT"),
        ("zzz", "`glwhy explain` lists them"),
    ];
    for (topic, advice) in cases {
        let run = glwhy(&["explain", topic]);
        assert!(run.status == 125 && run.stderr.contains(advice), "{}", run.stderr);
    }
}

#[test]
fn info_shows_the_strategy_and_what_is_missing() {
    let full = glwhy(&["info"]);
    assert_eq!(full.stdout.matches("strategy  callback").count(), 3, "{}{}", full.stdout, full.stderr);
    let old =
        Program::command(&[]).env("MESA_GL_VERSION_OVERRIDE", "3.3").env("MESA_EXTENSION_OVERRIDE", "-GL_KHR_debug");
    let old = old.glwhy(&["info"]).stdout;
    assert!(
        old.contains("OpenGL 3.3") && old.contains("strategy  poll") && old.contains("missing   debug output"),
        "{old}"
    );
}

#[test]
fn info_says_when_there_is_no_driver() {
    let run = Program::command(&[]).env("__EGL_VENDOR_LIBRARY_FILENAMES", "/no/such/file").glwhy(&["info"]);
    assert!(run.status == 125 && run.stderr.contains("no usable OpenGL driver"), "{}", run.stderr);
}

#[test]
fn generate_writes_a_man_page_and_working_completions() {
    let folder = Program::command(&[]);
    assert_eq!(folder.glwhy(&["generate", "share"]).status, 0);
    let page = std::fs::read_to_string(folder.path("share/man/man1/glwhy-run.1")).unwrap();
    assert!(page.contains("fail\\-on"));
    let script = ". share/bash-completion/completions/glwhy; COMP_WORDS=(glwhy run --sar); COMP_CWORD=2; \
        _glwhy glwhy --sar run; echo $COMPREPLY";
    assert_eq!(folder.shell_out(&["bash", "-c", script]).stdout, "--sarif\n");
}

#[test]
fn help_has_examples() {
    for arguments in [&["--help"][..], &["run", "--help"], &["help", "report"], &["explain", "-h"]] {
        let run = glwhy(arguments);
        assert!(run.status == 0 && run.stdout.contains("Examples:\n  glwhy "), "{arguments:?}");
    }
}
