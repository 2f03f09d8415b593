use super::*;
use crate::flow::Holder;

/// The names of the holders, with `!` after those that are proven.
fn unset_in(source: &Source) -> String {
    let shader = understood(source);
    let named = shader.unset_values().iter().map(|it| {
        let name = match it.holder {
            Holder::Variable(id) => &shader[id].name,
            Holder::Result(id) => &shader[id].name,
        };
        format!("{name}{}", if it.is_proven { "!" } else { "" })
    });
    named.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_unset(expected: &str, codes: &[&str]) {
    let found = codes.iter().map(|code| (unset_in(&fragment(code)), code));
    let wrong: Vec<_> = found.filter(|it| it.0 != expected).collect();
    assert!(wrong.is_empty(), "expected {expected:?}, but found {wrong:#?}");
}

#[test]
fn what_is_set_on_every_path_is_not_listed() {
    assert_unset(
        "",
        &[
            "float x; if (p) x = a; else x = b; o = vec4(x);",
            "float x; if (p) x = a; else discard; o = vec4(x);",
            "float x; switch (n) { case 0: case 1: x = a; break; default: x = b; } o = vec4(x);",
            "float x; do { x = a; } while (p); o = vec4(x);",
            "float x; while (true) { x = a; if (p) break; } o = vec4(x);",
            "float x; for (int i = 0; i < 2; i++) x = a; o = vec4(x);",
            "float x; o = vec4(0); if (p && (x = a) > 0.0) o.x = x;",
            "vec4 x; x.rgb = vec3(a); o = vec4(x.bgr, 1);",
            "mat2 x; x[0] = vec2(a); x[1][0] = b; x[1].y = c; o = vec4(x[0], x[1]);",
            "float x[4]; for (int i = 0; i < 4; i++) x[i] = a; o = vec4(x[n]);",
            "float x[6]; for (int i = 0; i < 2; i++) for (int j = 0; j < 3; j++) x[i * 3 + j] = a; o = vec4(x[n]);",
            "float x[3]; x[0] = a; for (int i = 1; i < 3; i++) x[i] = x[i - 1]; o = vec4(x[2]);",
            "float x[3]; o = vec4(x.length());",
            "float x; modf(a, x); o = vec4(x);",
            "struct S { float u, v; }; void main() { S x; x.v = a; o = vec4(x.v); }",
            "float x; void set() { x = a; } void use() { o = vec4(x); } void main() { set(); use(); }",
            "void f(out float y) { y = a; } void main() { float x; f(x); o = vec4(x); }",
            "float f() { if (p) return a; else discard; } void main() { o = vec4(f()); }",
            "void unused() { float x; o = vec4(x); } void main() { o = vec4(1); }",
        ],
    );
}

#[test]
fn what_some_path_leaves_unset_is_listed_but_not_proven() {
    assert_unset(
        "x",
        &[
            "float x; if (p) x = a; o = vec4(x);",
            "float x; switch (n) { case 0: x = a; } o = vec4(x);",
            "o = vec4(0); switch (n) { case 0: float x = a; break; case 1: o.x = x; }",
            "float x; for (int i = 0; i < n; i++) x = a; o = vec4(x);",
            "float x; for (int i = 0; i < 2; i++) { if (p) continue; x = a; } o = vec4(x);",
            "float x; o = vec4(0); for (int i = 0; i < n; i++) { o.x += x; x = a; }",
            "o = vec4(0); for (int i = 0; i < 2; i++) { float x; if (p) x = a; o.x += x; }",
            "float x[4]; x[n] = a; o = vec4(x[0]);",
            "float x[4]; for (int i = 0; i < 3; i++) x[i] = a; o = vec4(x[n]);",
            "float x; void set() { if (p) x = a; } void main() { set(); o = vec4(x); }",
            "float x; void use() { o = vec4(x); } void main() { if (p) use(); x = a; use(); }",
            "void f(out float x) { if (p) return; x = a; } void main() { float y; f(y); o = vec4(y); }",
            "float x() { if (p) return a; } void main() { o = vec4(x()); }",
        ],
    );
    assert_unset("o", &["if (p) return; o = vec4(a);", "o.rgb = vec3(a);", ""]);
    assert_unset("gl_FragDepth", &["o = vec4(a); if (p) gl_FragDepth = b;"]);
}

#[test]
fn no_value_on_any_path_is_proven_if_it_reaches_an_output() {
    assert_unset(
        "x!",
        &[
            "float x; o = vec4(1, x, 0, 1);",
            "float x; float y = x * 2.0; x = a; o = vec4(y);",
            "vec3 x; for (int i = 0; i < n; i++) x += a; o = vec4(x, 1);",
            "float x; for (int i = 0; i < n; i++) if (p) x = max(x, a); o = vec4(x);",
            "o = vec4(0); for (int i = 0; i < n; i++) { float x; o += x; }",
            "vec3 x; x.xy = vec2(a); o = vec4(x.z);",
            "float x; o = vec4(0); if (x > 0.0) discard;",
            "float x; if (p) { float x = a; } o = vec4(x);",
            "float x; float f() { return x; } void main() { o = vec4(f()); x = a; }",
            "void add(inout float y) { y += a; } void main() { float x; add(x); o = vec4(x); }",
            "void f(out float x) {} void main() { float y = a; f(y); o = vec4(y); }",
            "void f(out float x) { x += a; } void main() { float y = b; f(y); o = vec4(0); if (p) o += y; }",
            "float x() { if (false) return a; } void main() { o = vec4(x()); }",
        ],
    );
    assert_unset("o!", &["o += vec4(a);"]);
}

#[test]
fn a_lack_that_may_do_no_harm_is_not_proven() {
    assert_unset(
        "x",
        &[
            "float x; float y = x; o = vec4(a);",
            "float x; o = vec4(0); if (p) o.x = x;",
            "float x; float y = x; y = a; o = vec4(y);",
            "float x; o = vec4(mix(a, x, p));",
            "vec4 x; x.rgb = vec3(a); o = x;",
            "vec4 x; x.rgb = vec3(a); vec4 y = x * 2.0; o = vec4(y.rgb, 1);",
            "vec4 x; x = vec4(a, b, x.z, x.w); x = vec4(x.x, x.y, c, d); o = x;",
            "vec4 x; void main() { vec4 y = x; y.xy = vec2(a); y.zw = vec2(b); o = y; }",
            "struct S { float u, v; }; S f() { S x; x.u = a; return x; } void main() { S y = f(); o = vec4(y.u); }",
            "void f(inout float y) { y = a; } void main() { float x; f(x); o = vec4(x); }",
            "float f(float y, bool on) { return on ? y : a; } void main() { float x; o = vec4(f(x, p)); }",
            "float f(float y) { return y; } void main() { float x; f(x); o = vec4(f(a)); }",
            "void f(out float x, out float y) { y = a; } void main() { float r, s; f(r, s); o = vec4(s); }",
            "float x; void elsewhere(); void main() { elsewhere(); o = vec4(x); }",
        ],
    );
}

#[test]
fn reads_and_exits_are_those_that_may_lack_the_value() {
    let source = fragment("o.x = a; if (p) return; o.y = o.x + o.z; o = vec4(b); if (q) return;");
    let shader = understood(&source);
    let [unset] = shader.unset_values() else { panic!("{:?}", shader.unset_values()) };
    let places =
        unset.reads.iter().map(|&it| &shader[it].tokens).chain(unset.exits.iter().map(|&it| &shader[it].tokens));
    let starts: Vec<_> = places.map(|tokens| shader.place(tokens.clone()).start).collect();
    assert_eq!(starts, ["o.z", "return"].map(|text| source.text().find(text).unwrap()));
}

#[test]
fn only_the_written_elements_of_a_built_in_array_are_outputs() {
    let unset = |code: &str| {
        let text = format!("#version 120\nvoid main() {{ gl_Position = gl_Vertex; {code} }}");
        unset_in(&Source::from_text(ShaderStage::Vertex, &text))
    };
    assert_eq!(unset("gl_TexCoord[1] = gl_Color;"), "");
    assert_eq!(unset("if (gl_Color.a > 0.0) gl_TexCoord[1] = gl_Color;"), "gl_TexCoord");
}

#[test]
fn a_shader_too_intricate_to_follow_lists_all_and_proves_nothing() {
    let code = format!("vec4 x[1000]; float y; {} o = x[n] + y;", "x[n] = vec4(a);".repeat(2000));
    assert_eq!(unset_in(&fragment(&code)), "o x y");
}
