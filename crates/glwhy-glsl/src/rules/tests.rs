//! The rules about shaders that compiled, on more shapes of code than their pages show.

use crate::*;
use glwhy_report::{Finding, Severity};

fn source(stage: ShaderStage, code: &str) -> Source {
    Source::from_text(stage, &format!("#version 450\nuniform float t[4]; uniform int n; uniform bool p;\n{code}"))
}

/// `code` is the body of `main`, unless it has its own.
fn fragment(code: &str, log: &str) -> Vec<Finding> {
    let code = if code.contains("main") { code.into() } else { format!("void main() {{ o = 0.0; {code} }}") };
    let source = source(ShaderStage::Fragment, &format!("out float o;\n{code}"));
    assert_eq!(source.why_not_understood(), None, "{code}");
    diagnose_compile(&source, "it", true, log.as_bytes(), &Driver::default())
}

fn linked(vertex: &str, fragment: &str) -> Vec<Finding> {
    let sources = [source(ShaderStage::Vertex, vertex), source(ShaderStage::Fragment, fragment)];
    let shaders =
        sources.each_ref().map(|source| Attached { label: "it", source, compilation: Compilation::Succeeded });
    diagnose_link(&Link { shaders: &shaders, succeeded: true, ..Link::default() }, &Driver::default())
}

fn severities(findings: &[Finding]) -> Vec<Severity> {
    findings.iter().map(|it| it.severity).collect()
}

#[track_caller]
fn assert_each_gives(expected: &[Severity], codes: &[&str]) {
    let found = codes.iter().map(|code| (severities(&fragment(code, "")), code));
    let wrong: Vec<_> = found.filter(|it| it.0 != expected).collect();
    assert!(wrong.is_empty(), "expected {expected:?}, but found {wrong:#?}");
}

#[test]
fn an_index_is_followed_through_loops_variables_and_calls() {
    assert_each_gives(
        &[Severity::Warning],
        &[
            "for (int i = 0; i < 4; i++) o += t[i + 1];",
            "for (int i = 0; i < 4; i++) { int before = i - 1; o += t[before]; }",
            "for (int i = 0; i < 2; i++) for (int j = 0; j < 3; j++) o += t[i * 2 + j];",
            "vec3 v = vec3(0); for (int i = 0; i < 4; i++) v[i] = t[i]; o = v.x;",
            "for (int i = 0; i <= t.length(); i++) o += t[i] * t[i];",
            "int last = 4; o = t[last] * t[last];",
            "float at(int i) { return t[i]; } float next(int i) { return at(i + 1); } void main() { o = next(3); }",
        ],
    );
    assert_each_gives(
        &[Severity::Note],
        &["for (int i = 0; i < 5; i++) if (p) o += t[i];", "for (int i = 0; i < 5; i++) { o += t[i]; if (p) break; }"],
    );
}

#[test]
fn an_index_that_is_guarded_or_unused_is_left_alone() {
    assert_each_gives(
        &[],
        &[
            "for (int i = 0; i < 4; i++) o += t[(i + 1) % 4] + t[min(i + 1, 3)] + t[3 - i];",
            "for (int i = 0; i < 4; i++) o += i > 0 ? t[i - 1] : 0.0;",
            "for (int i = 0; i < 9; i++) { if (i >= n) break; o += t[i]; }",
            "for (int i = 0; i < 9; i++) { o += t[i]; if (i == 3) break; }",
            "for (int i = 0; i < 5; i++) { float unused = t[i]; }",
            "int i = 4; i--; o = t[i];",
            "float at(int i) { if (i < 0) return 0.0; return t[i]; } void main() { o = at(-1); }",
            "float at(int i, int j) { return t[i + j]; } void main() { o = at(3, 0) + at(0, 3); }",
        ],
    );
}

#[test]
fn a_division_that_gives_zero_is_found_where_it_becomes_a_float() {
    assert_each_gives(
        &[Severity::Warning],
        &[
            "o = pow(t[0], 1 / 3);",
            "float third = -1 / 3; o = third;",
            "const int TAPS = 9; const float WEIGHT = 1 / TAPS; void main() { o = WEIGHT; }",
            "\n#define HALF (1 / 2)\n o = t[0] * HALF;",
            "for (int i = 0; i < n; i++) o += float(i / n);",
            "for (int i = 0; i < 8; i++) o += sin(i / 8 * 6.28);",
        ],
    );
    assert_each_gives(&[Severity::Note], &["\n#define SIZE 1\n o = float(SIZE / 2);"]);
    assert_each_gives(
        &[],
        &[
            "o = t[1 / 2] + float(3 / 2) + float(0 / 2) + 1 / 2.0 + t[0] * 1 / 2;",
            "float unused = 1 / 2;",
            "for (int i = 0; i <= n; i++) o += float(i / n);",
            "for (int i = 0; i < 4; i++) o += length(vec2(i % 4, i / 4));",
        ],
    );
}

#[test]
fn the_compilers_warning_joins_the_finding_that_explains_it() {
    let findings = fragment("float x; o = x;", "0:4(30): warning: `x' used uninitialized");
    assert_eq!(severities(&findings), [Severity::Warning]);
    assert!(findings[0].driver_message.as_ref().unwrap().contains("used uninitialized"));
}

#[test]
fn the_part_that_lacks_a_value_is_named() {
    let code = "struct S { float u; vec3 v; }; float f(S s) { return s.v.z; }\n\
                void main() { S s; s.u = 1.0; s.v.xy = vec2(1); o = f(s); }";
    assert_eq!(fragment(code, "")[0].message, "it: `s.v.z` is read before it is given a value");
}

#[test]
fn a_local_that_hides_the_variable_is_shown() {
    let findings = fragment("void f(out float x) { if (p) { float x = 1.0; } } void main() { f(o); }", "");
    assert!(findings[0].shader.iter().any(|line| line.message.contains("hides")), "{findings:?}");
}

#[test]
fn inputs_at_one_location_are_a_warning_only_if_both_are_surely_read() {
    let found = |main: &str| {
        let inputs = "layout(location = 0) in mat4 m; layout(location = 3) in vec4 v;";
        let source = source(ShaderStage::Vertex, &format!("{inputs} void main() {{ gl_Position = {main}; }}"));
        severities(&diagnose_compile(&source, "it", true, b"", &Driver::default()))
    };
    assert_eq!(
        [found("m * v"), found("p ? m[0] : v"), found("v")],
        [vec![Severity::Warning], vec![Severity::Note], vec![]]
    );
}

#[test]
fn each_member_of_a_block_needs_its_own_write() {
    let vertex = "out V { float a, b; } v; void main() { v.a = 1.0; gl_Position = vec4(0); }";
    let found = |main: &str| {
        severities(&linked(vertex, &format!("in V {{ float a, b; }} f; out float o; void main() {{ {main} }}")))
    };
    assert_eq!(found("o = f.a;"), []);
    assert_eq!(found("o = f.a + f.b;"), [Severity::Warning]);
    assert_eq!(found("o = p ? f.b : 0.0;"), [Severity::Note]);
}

#[test]
fn an_unknown_member_is_found_in_any_drivers_words() {
    let text = "struct L { vec3 colour; };\nuniform B { L lamps[2]; } scene;\n\
                void main() {\n gl_FragColor.rgb = scene.lamps[0].color.rgb;\n}\n";
    for log in [
        "0:4(21): error: type mismatch",
        "0(4) : error C1009: \"color\" is not member of struct \"L\"",
        "ERROR: 0:4: 'color' : no such field in structure",
    ] {
        let source = Source::from_text(ShaderStage::Fragment, text);
        let findings = diagnose_compile(&source, "it", false, log.as_bytes(), &Driver::default());
        assert!(findings[0].message.ends_with("`L` has no member `color`; did you mean `colour`?"), "{log}");
    }
}

#[test]
fn a_member_that_the_callee_sets_first_is_not_blamed() {
    let code =
        "struct Ray { float size; vec2 to; }; void finish(inout Ray r) { r.to /= r.to.x; r.size = length(r.to); }
                void main() { Ray ray; ray.to.x = 1.0; finish(ray); o = ray.size; }";
    let said: Vec<_> = fragment(code, "").into_iter().map(|it| it.message).collect();
    assert_eq!(said, ["it: `ray.to.y` is read before it is given a value"]);
}
