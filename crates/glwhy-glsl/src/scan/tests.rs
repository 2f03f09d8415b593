use crate::{ShaderStage, Source};

fn fragment(text: &str) -> Source {
    Source::from_text(ShaderStage::Fragment, text)
}

#[test]
fn declarations_are_read_with_all_their_parts() {
    let source = fragment(
        "#version 330 core\r\nlayout(location = 2) flat in ivec2 cell; /* in vec2 not; */\r\n\
         uniform float weights[N + 1], gain = max(1.0, 2.0);\r\n\
         layout(std140) uniform Camera { mat4 view; vec3 eye; };\r\nvec4 shade(in vec2 at);\r\nvoid main() { float local; }",
    );
    let scan = source.scan();
    let names: Vec<_> =
        scan.variables.iter().map(|variable| (variable.name.text, variable.full_type(), variable.line())).collect();
    assert_eq!(
        names,
        [("cell", "ivec2".into(), 2), ("weights", "float[N + 1]".into(), 3), ("gain", "float".into(), 3)]
    );
    assert_eq!(scan.variables[0].qualifiers.layout_value("location"), Some("2"));
    assert_eq!(scan.variables[0].qualifiers.words, ["flat", "in"]);
    assert_eq!(scan.variables[2].initializer, Some("max(1.0, 2.0)"));
    assert_eq!(scan.variable("eye").unwrap().ty.text, "vec3");
    assert!(scan.function("main").is_some() && scan.function("shade").is_none());
}

#[test]
fn only_branches_that_are_certainly_skipped_are_left_out() {
    let source = fragment(
        "#version 300 es\n#define LIGHTS 2\n#if LIGHTS > 1 && defined(GL_ES)\nint a;\n#else\nint b;\n#endif\n\
         #ifdef SHADOWS\nint c;\n#elif __VERSION__ >= 300\nint d;\n#endif\n#ifdef GL_EXT_x\nint e;\n#else\nint f;\n#endif\n",
    );
    assert_eq!(source.scan().variables.iter().map(|variable| variable.name.text).collect::<String>(), "adef");
}

#[test]
fn a_macro_among_the_qualifiers_is_no_type() {
    let source = fragment(
        "#define HIGHP\n#define IN flat in\n#define AT(n) layout(location = n)\n#define UV vec2\n\
         varying HIGHP vec2 a; AT(1) IN UV b[2]; HIGHP UV c, d; HIGHP UV e() {}",
    );
    let scan = source.scan();
    let names: Vec<_> = scan.variables.iter().map(|it| format!("{} {}", it.full_type(), it.name.text)).collect();
    assert_eq!(names, ["vec2 a", "UV[2] b", "UV c", "UV d"]);
    assert_eq!(scan.variables[1].qualifiers.words, ["flat", "in"]);
    assert!(scan.function("e").is_some());
}

#[test]
fn uses_and_assignments_are_told_from_declarations() {
    let source = fragment(
        "uniform float idle, read; out vec4 set, passed, untouched; void fill(out vec4 v) {}\n\
         void main() { set.rgb[0] *= read; fill(passed); if (untouched == set) {} } // idle",
    );
    let scan = source.scan();
    assert_eq!(["idle", "read"].map(|name| scan.is_used(name)), [false, true]);
    assert_eq!(
        ["set", "passed", "untouched", "read"].map(|name| scan.may_be_assigned(name)),
        [true, true, false, false]
    );
}
