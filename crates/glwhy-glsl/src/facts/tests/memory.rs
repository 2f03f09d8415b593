use super::{Sample, tells};
use crate::ShaderStage;
use crate::facts::{Access, Scalar};

fn compute(body: &str) -> Sample {
    let globals = "layout(local_size_x = 1) in; buffer B { uint n; vec4 a[]; }; struct S { uint n; } other;
        layout(r32ui) uniform uimage2D picture; layout(binding = 0) uniform atomic_uint counter; vec4 x; int i;
        void clear(out vec4 v) { v = vec4(0); } void never() { n = 1u; }
        void put(layout(r32ui) uimage2D to) { imageStore(to, ivec2(0), uvec4(1)); }
        void elsewhere(layout(r32ui) uimage2D to);";
    Sample::new(ShaderStage::Compute, globals, body)
}

#[test]
fn each_use_of_a_block_is_told_apart() {
    let cases = [
        ("a[i].x = 1.0;", Access::WRITE),
        ("clear(a[i]);", Access::WRITE),
        ("x = a[i] + 1.0;", Access::READ),
        ("a[i] *= 2.0;", Access::READ | Access::WRITE),
        ("atomicAdd(n, 1u);", Access::UPDATE),
        ("atomicAdd(n, uint(a[0].x));", Access::UPDATE | Access::READ),
        ("i = a.length() + int(other.n);", Access::NONE),
        ("uint n = 3u; n = 4u;", Access::NONE),
    ];
    for (body, access) in cases {
        assert_eq!(compute(body).facts().block("B").unwrap().access(), access, "{body}");
    }
}

#[test]
fn an_image_is_followed_into_functions() {
    let cases = [
        ("imageSize(picture);", Some(Access::NONE)),
        ("imageLoad(picture, ivec2(0));", Some(Access::READ)),
        ("imageAtomicAdd(picture, ivec2(0), 1u);", Some(Access::UPDATE)),
        ("put(picture);", Some(Access::WRITE)),
        ("elsewhere(picture);", None),
    ];
    for (body, access) in cases {
        assert_eq!(compute(body).global("picture").access(), access, "{body}");
    }
    assert_eq!(compute("atomicCounterIncrement(counter);").global("counter").access(), Some(Access::UPDATE));
}

#[test]
fn only_a_change_is_a_write_to_memory() {
    let globals = "buffer B { uint n; }; layout(binding = 0) uniform atomic_uint counter; out uint atomic;";
    let writes = |body: &str| Sample::new(ShaderStage::Fragment, globals, body).facts().may_write_memory();
    tells(writes, &["n++;", "atomicMax(n, 1u);", "atomicCounterIncrement(counter);"], &["atomic = n;"]);
}

#[test]
fn the_invocation_is_followed_to_an_index() {
    let is_indexed =
        |body: &str| compute(body).facts().block("B").unwrap().array_indexed_by_invocation(false) == Some("a");
    let plain = ["a[gl_GlobalInvocationID.x] = x;", "int at = int(gl_GlobalInvocationID.x); a[at] = x;"];
    let other = ["a[gl_GlobalInvocationID.y] = x;", "uint at = gl_GlobalInvocationID.x; at *= 2u; a[at] = x;", ""];
    tells(is_indexed, &plain, &other);
    let store = "ivec2 at = ivec2(gl_GlobalInvocationID.xy); imageStore(picture, at, uvec4(1));";
    let is_stored = |body: &str| compute(body).global("picture").is_stored_by_invocation();
    tells(is_stored, &[store], &[&format!("{store} put(picture);"), ""]);
}

/// `u` lies in a block, once with an instance name and once without.
fn both_blocks(declaration: &str, body: &str) -> [(Sample, &'static str); 2] {
    [("", "", ""), ("b", "#define u b.u\n", "B.")].map(|(instance, alias, prefix)| {
        let globals = format!(
            "struct S {{ vec4 v, w; }}; uniform B {{ float first; {declaration}; }} {instance};\n{alias}
             uniform int k; in vec4 p; out vec4 x; vec4 f(vec4 a, vec4 c) {{ return a; }} vec4 g(S s) {{ return p; }}"
        );
        (Sample::new(ShaderStage::Vertex, &globals, body), prefix)
    })
}

fn is_read(declaration: &str, body: &str, member: &str, scalar: Scalar) -> bool {
    let [open, named] = both_blocks(declaration, body)
        .map(|(sample, prefix)| sample.facts().block("B").unwrap().certain_reads(&format!("{prefix}{member}"))(scalar));
    assert_eq!(open, named, "{body}");
    open
}

const FIRST: Scalar = Scalar { element: 0, column: None, component: 0 };

#[test]
fn a_read_covers_only_what_it_selects() {
    let elements = |body| [0, 1, 2, 3].map(|at| is_read("S u[4]", body, &format!("u[{at}].v"), FIRST));
    assert_eq!(elements("x = u[3].v + u[1].w + u[k].v + u[1 + k].v + g(u[0]);"), [false, false, false, true]);
    assert_eq!(elements("for (int i = 1; i < 3; i++) x += u[i].v;"), [false, true, true, false]);
    let component = |component| is_read("vec4 u", "x.xy = u.xz + u[1];", "u", Scalar { component, ..FIRST });
    assert_eq!([0, 1, 2, 3].map(component), [true, true, true, false]);
    let column = |body, at| is_read("mat4 u", body, "u", Scalar { column: Some(at), component: 1, ..FIRST });
    assert_eq!([column("x.x = u[3].y;", 2), column("x.x = u[3].y;", 3), column("x = u * p;", 2)], [false, true, true]);
    let element = |element| is_read("vec4 u[2]", "x = u[1];", "u[0]", Scalar { element, ..FIRST });
    assert_eq!([0, 1].map(element), [false, true]);
}

#[test]
fn an_argument_is_no_certain_read_but_its_element_must_be_there() {
    tells(|body| is_read("vec4 u", body, "u", FIRST), &["x = f(p, p) * max(p, u);"], &["x = f(max(p, p), u);"]);
    for (sample, prefix) in both_blocks("S u[4]", "x = g(u[2]);") {
        assert_eq!(sample.facts().block("B").unwrap().elements_certainly_used(&format!("{prefix}u[1].v")), 3);
    }
}
