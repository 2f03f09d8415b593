//! Placing and folding, with logs in the forms of drivers that the tests cannot run. Each rule's own example runs on
//! the real driver.

use crate::*;
use glwhy_report::{Finding, Severity};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn fragment(strings: &[&str]) -> Source {
    Source::new(Some(ShaderStage::Fragment), strings.iter().map(|&string| SourceString::terminated(string)).collect())
}

fn failed(strings: &[&str], log: &str) -> Vec<Finding> {
    diagnose_compile(&fragment(strings), "it", false, log.as_bytes(), &Driver::default())
}

/// The real line of the first quote, and the text that it underlines.
fn placed(strings: &[&str], log: &str) -> (u32, String) {
    let quote = failed(strings, log).remove(0).shader.remove(0);
    (
        quote.line,
        quote.text.chars().skip(quote.column.unwrap() as usize - 1).take(quote.length.unwrap() as usize).collect(),
    )
}

#[test]
fn lines_are_found_whether_or_not_the_driver_joins_the_strings() {
    let strings = ["#version 330\n", "float a;\nfloat b;\n", "void main() {\n  a = sun;\n}\n"];
    for log in [
        "ERROR: 2:2: 'sun' : undeclared identifier",
        "0(5) : error C1503: undefined variable \"sun\"",
        "0:5(6): error: `sun' undeclared",
    ] {
        assert_eq!(placed(&strings, log), (5, "sun".into()), "{log}");
    }
}

#[test]
fn the_line_directive_follows_the_version() {
    let body = "#line 100\nvoid main() { break; }\nvoid other() { break; }\n";
    assert_eq!(placed(&["#version 150\n", body], "0:101(15): error: misplaced").0, 3);
    assert_eq!(placed(&["#version 330\n", body], "0:101(16): error: misplaced").0, 4);
    assert_eq!(placed(&["#version 100\n", body], "ERROR: 1:101: misplaced").0, 4);
    assert_eq!(placed(&["#version 150\n", body], "0:101(1): preprocessor error: misplaced").0, 4);
}

#[test]
fn a_string_number_that_mesa_lost_is_made_up_for_by_the_name() {
    let text = "#version 330\n#line 1 1\nfloat f() { return sun; }\n#line 1 0\nvoid main() { f(); }\n";
    assert_eq!(placed(&[text], "0:1(20): error: `sun' undeclared"), (3, "sun".into()));
}

#[test]
fn mesas_columns_allow_for_collapsed_white_space() {
    let text = "#version 330\nvoid main() {\n\t  /* why */   1.0   +   break;\n}\n";
    assert_eq!(placed(&[text], "0:3(8): error: syntax error, unexpected BREAK"), (3, "break".into()));
}

#[test]
fn other_vendors_words_lead_to_the_same_causes() {
    let typo = "uniform vec4 tint;\nvoid main() {\n  gl_FragColor = tnit;\n}\n";
    let unended = "void main() {\n  float a = 1.0\n  float b = a;\n}\n";
    let integer = "#version 100\nvoid main() {\n  float a = 1;\n}\n";
    for (text, log, rule) in [
        (typo, "0(3) : error C1503: undefined variable \"tnit\"", "shader-misspelt-name"),
        (typo, "ERROR: 0:3: error(#143) Undeclared identifier: tnit", "shader-misspelt-name"),
        (
            typo,
            "ERROR: 0:3: 'tnit' : undeclared identifier\nERROR: 0:3: 'assign' : cannot convert",
            "shader-misspelt-name",
        ),
        (typo, "0:1: S0032: no default precision defined for variable 'tint'", "shader-missing-precision"),
        (
            unended,
            "ERROR: 0:3: 'float' : syntax error\nERROR: 0:4: '' : compilation terminated",
            "shader-missing-semicolon",
        ),
        (
            unended,
            "0(3) : error C0000: syntax error, unexpected type identifier, expecting ',' or ';' at token \"float\"",
            "shader-missing-semicolon",
        ),
        (integer, "0:3: S0001: Type mismatch, cannot convert from 'int' to 'float'", "shader-int-for-float"),
        (
            "\n#version 300 es\nvoid main() {}",
            "0:2: P0005: #version must be on the first line",
            "shader-version-not-first",
        ),
        ("\u{feff}void main() {}", "0(1) : error C0000: syntax error, unexpected $undefined", "shader-byte-order-mark"),
    ] {
        assert_eq!(failed(&[text], log).iter().map(|finding| &finding.rule).collect::<Vec<_>>(), [rule], "{log}");
    }
}

#[test]
fn brackets_that_the_preprocessor_balances_are_not_blamed() {
    let branches = "void main() {\n#ifdef GL_EXT_a\nif (true) {\n#else\nif (false) {\n#endif\n}\nfloat a = 1 2;\n}\n";
    let macros = "#define LOOP for (;;) {\nvoid main() {\nLOOP\n}\n\n\n\nfloat a = 1 2;\n}\n";
    for text in [branches, macros] {
        let finding = failed(&[text], "0:8(13): error: syntax error, unexpected INTCONSTANT").remove(0);
        assert_eq!(finding.rule, "shader-compile-error");
        assert!(finding.notes[0].starts_with("nothing stands between `1` and `2`"));
    }
}

#[test]
fn errors_that_follow_are_folded_and_others_are_not() {
    let text = "void main() {\n  float a = sun;\n  float b = a;\n  float c = moon + sun;\n}\n";
    let log = "ERROR: 0:2: Use of undeclared identifier 'sun'\nERROR: 0:3: Use of undeclared identifier 'a'\n\
               ERROR: 0:4: Use of undeclared identifier 'moon'\nERROR: 0:4: Use of undeclared identifier 'sun'";
    let messages: Vec<_> = failed(&[text], log).into_iter().map(|finding| finding.message).collect();
    assert_eq!(messages, ["it does not compile: `sun` is not declared", "it does not compile: `moon` is not declared"]);
}

#[test]
fn the_status_decides_and_not_the_log() {
    let source = fragment(&["void main() {}"]);
    let severities = |succeeded, log: &str| -> Vec<_> {
        diagnose_compile(&source, "it", succeeded, log.as_bytes(), &Driver::default())
            .iter()
            .map(|finding| finding.severity)
            .collect()
    };
    assert_eq!(severities(true, "ERROR: 0:1: odd"), [Severity::Note]);
    assert_eq!(severities(true, "No errors."), []);
    assert_eq!(severities(false, "No errors."), [Severity::Error]);
}

#[test]
fn an_error_that_the_linker_places_is_shown_in_its_stage() {
    let (vertex, fragment) =
        (Source::from_text(ShaderStage::Vertex, "void main() {}"), fragment(&["void main() {\n  sun;\n}"]));
    let log = b"ERROR:LEX/PARSE-2 (fragment shader, line 2) Undefined identifier";
    let shaders = [("v", &vertex), ("f", &fragment)].map(|(label, source)| Attached {
        label,
        source,
        compilation: Compilation::Succeeded,
    });
    let findings = diagnose_link(&Link { label: "p", shaders: &shaders, log, ..Link::default() }, &Driver::default());
    assert_eq!((findings[0].shader[0].origin.as_str(), findings[0].shader[0].line), ("f", 2));
}

#[test]
fn the_newest_version_is_read_from_each_vendors_string() {
    for (text, number, es) in
        [("4.60 NVIDIA", 460, false), ("OpenGL ES GLSL ES 1.0.16", 100, true), ("OpenGL ES GLSL ES 3.20", 320, true)]
    {
        assert_eq!(Driver { shading_language: text.into(), core: false }.newest(), Some(Version { number, es }));
    }
}

const GLSL: &str = "#version|330|300 es|#line|#if|#else|#endif|#define|#include|defined|\n|\n|\n|\r|\\|void main()|void main() {|{|}|(|)|[|]|;|;|,|=|.|//|/*|*/|\
    in|out|uniform|layout(location=0)|struct|precision|float|vec3|mat4|a|a|b|1|4294967295|é|\u{feff}|\0|gl_Position|texture2D|input|\"";
const LOG: &str = "\n0:1(1): error: |\n0:2(5): error: |\nERROR: 0:2: |\n0(3) : warning C7050: |\nerror: |\nVertex info\n|\n(1:0) : error : |syntax error|\
    undeclared|`a'|'b'|\"float\"|`f(int)'|main|end of file|no precision|version|not supported|too many|location|uninitialized|int|vec3|\
    cannot be assigned|no matching function for call|read-only|é|'|\0|\r";

/// Pieces of real text in any order, with a few arbitrary bytes among them.
fn soup(pieces: &'static str) -> impl Strategy<Value = Vec<u8>> {
    let piece =
        prop::sample::select(pieces.split('|').collect::<Vec<_>>()).prop_map(|piece| format!("{piece} ").into_bytes());
    prop::collection::vec(prop_oneof![40 => piece, 1 => prop::collection::vec(any::<u8>(), 0..4)], 0..30)
        .prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_source_and_log_give_findings_that_fit_their_lines(first in soup(GLSL), second in soup(GLSL), log in soup(LOG), succeeded: bool) {
        let one = Source::new(Some(ShaderStage::Vertex), vec![SourceString::terminated(first.clone())]);
        let other = Source::new(Some(ShaderStage::Fragment), vec![SourceString::terminated(second), SourceString::counted(first)]);
        let shaders = [&one, &other].map(|source| Attached { label: "it", source, compilation: Compilation::Succeeded });
        let link = Link { shaders: &shaders, succeeded, log: &log, ..Link::default() };
        let driver = Driver::default();
        explain_pasted(&log, &[("one", &one), ("other", &other)]);
        for findings in [diagnose_compile(&one, "it", succeeded, &log, &driver), diagnose_compile(&other, "it", succeeded, &log, &driver), diagnose_link(&link, &driver)] {
            prop_assert_eq!(findings.iter().any(|finding| finding.severity == Severity::Error), !succeeded);
            for quote in findings.iter().flat_map(|finding| &finding.shader) {
                prop_assert!(quote.line > 0 && !quote.text.contains(['\n', '\r']));
            }
        }
    }
}
