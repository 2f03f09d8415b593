use super::*;
use crate::flow::{Follow, Node};

/// Which of the uniforms `a` to `d` the shader's effects may depend on.
fn sources(code: &str, follow: Follow) -> String {
    let source = fragment(code);
    let shader = understood(&source);
    let found = shader.sources([Node::Effects], follow);
    ["a", "b", "c", "d"].into_iter().filter(|name| found.contains(Node::Variable(variable(shader, name)))).collect()
}

#[test]
fn values_are_followed_through_variables_and_calls() {
    assert_eq!(sources("float x = a, y = b; o = vec4(x);", Follow::Data), "a");
    let functions = "float f(float x, float y) { return x; } void g(float x, out float y) { y = x; }";
    let main = "void main() { float r, s; g(c, r); modf(d, s); o = vec4(f(a, b), r, s, 1); }";
    assert_eq!(sources(&format!("{functions} {main}"), Follow::Data), "acd");
}

#[test]
fn conditions_count_only_when_asked_for() {
    for code in ["if (b > 0.0) o = vec4(a);", "o = vec4(b > 0.0 ? a : 1.0);", "if (b > 0.0) return; o = vec4(a);"] {
        assert_eq!([Follow::Data, Follow::All].map(|follow| sources(code, follow)), ["a", "ab"], "{code}");
    }
    assert_eq!(sources("for (int i = 0; i < 4; i++) { o.x += a; if (b > 0.0) break; }", Follow::All), "ab");
}

#[test]
fn a_discard_and_a_store_are_effects() {
    assert_eq!(sources("if (a > 0.0) discard; if (b > 0.0) { float x = c; }", Follow::All), "a");
    assert_eq!(sources("buffer B { float x; }; void main() { x = d; }", Follow::All), "d");
}

#[test]
fn code_that_never_runs_is_no_source() {
    assert_eq!(sources("void f() { o.x = a; } void main() { if (false) o.y = b; o.z = c; }", Follow::All), "c");
}
