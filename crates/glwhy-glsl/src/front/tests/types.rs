use super::{last_expression, tree};
use crate::tree::{Callee, ExprKind, Tree};

const NAMES: &str = "#version 460\nstruct S { vec2 p; float w[3]; };\n\
    uniform S s[2]; uniform vec3 v; uniform mat2x3 m; uniform int i; uniform uint u; uniform double d; uniform bvec3 b;\n\
    uniform sampler2DArrayShadow shadow; uniform isampler2D ints; layout(r32ui) uniform uimage3D image;\n\
    buffer B { float open[]; }; const int N = 3; const ivec3 V = ivec3(N, ivec2(4));\n\
    const S K = S(vec2(1, 2), float[](3, 4, 5)); const int GRID[][2] = {{1, 2}, {3, 4}, {5, 6}};\n";

fn with_expression(text: &str) -> Tree {
    tree(&format!("{NAMES}void main() {{ {text}; }}"))
}

#[test]
fn expressions_have_their_types() {
    for (text, expected) in [
        ("v * 2", "vec3"),
        ("i + u", "uint"),
        ("i << u", "int"),
        ("d * v", "dvec3"),
        ("m * v.xy", "vec3"),
        ("v * m", "vec2"),
        ("m * mat4x2(1)", "mat4x3"),
        ("2.0 * m", "mat2x3"),
        ("m[1]", "vec3"),
        ("v == v", "bool"),
        ("b.x ? i : 1.0", "float"),
        ("i++, v.zz", "vec2"),
        ("v.x.xxx", "vec3"),
        ("s[0].w", "float[3]"),
        ("GRID", "int[3][2]"),
        ("vec2[][](vec2[](v.xy), vec2[](v.yz))", "vec2[2][1]"),
        ("open", "float[]"),
        ("1.0lf", "double"),
        ("1ul", "uint64_t"),
        ("sin(i)", "float"),
        ("step(0.5, v)", "vec3"),
        ("max(i, 1)", "int"),
        ("abs(u)", "float"),
        ("max(i, 1.0)", "float"),
        ("mix(ivec3(1), ivec3(2), b)", "ivec3"),
        ("dot(d * v, v)", "double"),
        ("lessThan(v, v)", "bvec3"),
        ("transpose(m)", "mat3x2"),
        ("outerProduct(v, v.xy)", "mat2x3"),
        ("texture(shadow, vec4(0))", "float"),
        ("textureGather(shadow, v, 0.5)", "vec4"),
        ("textureSize(shadow, 0)", "ivec3"),
        ("texelFetch(ints, ivec2(0), 0)", "ivec4"),
        ("imageAtomicAdd(image, ivec3(0), 1)", "uint"),
        ("barrier()", "void"),
        ("gl_LightSource[0].spotDirection", "vec3"),
        ("gl_TextureMatrix[0] * gl_TexCoord[0]", "vec4"),
    ] {
        let tree = with_expression(text);
        assert_eq!(tree.type_name(&last_expression(&tree).ty), expected, "{text}");
    }
}

#[test]
fn constants_are_worked_out() {
    for (text, expected) in [
        ("7 / 2 + N * 010", 27.0),
        ("-7 / 2", -3.0),
        ("7 / 2.0", 3.5),
        ("0.1", 0.1f32.into()),
        ("0xFFFFFFFF", -1.0),
        ("0u - 1u", 4294967295.0),
        ("2147483647 + 1", -2147483648.0),
        ("1 << N | 1", 9.0),
        ("-1 == 0xFFFFFFFFu", 1.0),
        ("N > 2 && !false ? 5 : 6", 5.0),
        ("int(2.9) + int(true)", 3.0),
        ("(V * 2).y + V[0]", 11.0),
        ("V != ivec3(3, 4, 4)", 0.0),
        ("K.w[1] + K.p.y", 6.0),
        ("GRID[2][0]", 5.0),
        ("mat3(mat2(2))[1][1] + mat3(mat2(2))[2][2] + mat2(2)[0][1]", 3.0),
        ("GRID.length() + s[i].w.length() + m.length()", 8.0),
        ("max(N, 5) + length(vec2(3, 4))", 10.0),
    ] {
        assert_eq!(last_expression(&with_expression(text)).value, Some(expected), "{text}");
    }
}

#[test]
fn what_is_undefined_or_the_drivers_has_no_value() {
    for text in ["1 / 0", "1.0 / 0.0", "-1 % 2", "1 << 32", "sqrt(-1.0)", "uint(-1.0)", "GRID[3][0]", "gl_MaxLights"] {
        let tree = with_expression(text);
        assert_eq!((last_expression(&tree).is_constant, last_expression(&tree).value), (true, None), "{text}");
    }
    for text in ["i", "(1, 2)", "open.length()", "noise1(1.0)", "const int late = i; late", "int plain = 1; plain"] {
        assert!(!last_expression(&with_expression(text)).is_constant, "{text}");
    }
}

#[test]
fn the_best_overload_is_called() {
    let functions = "#version 400\nvoid f(float a) {} void f(double a) {} void f(int a, out int b) {} void f(vec2 a[2]) {}\n\
                     float max(float a, float b, float c) { return a; }\n";
    for (call, expected) in [
        ("f(1.0)", Some(0)),
        ("f(1)", Some(0)),
        ("f(1.0lf)", Some(1)),
        ("f(1, x)", Some(2)),
        ("f(vec2[](vec2(0), vec2(1)))", Some(3)),
        ("max(1, 2, 3)", Some(4)),
        ("max(x, x)", None),
    ] {
        let tree = tree(&format!("{functions}void main() {{ float x; {call}; }}"));
        let called = match last_expression(&tree).kind {
            ExprKind::Call(Callee::Function(id), _) => Some(id.0),
            ExprKind::Call(Callee::BuiltIn("max"), _) => None,
            ref other => panic!("{other:?}"),
        };
        assert_eq!(called, expected, "{call}");
    }
}
