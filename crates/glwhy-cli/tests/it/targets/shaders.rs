//! Shaders that this driver compiles and a target does not.

use super::cases::{Case, case, check, fragment, shaders, vertex};
use crate::support::Program;

/// What appendix A of GLSL ES 1.00 lets a compiler refuse, and WebGL 1 does.
pub fn webgl1() -> Vec<Case> {
    let looping = |code: &str| fragment("100", "uniform int n; uniform vec4 all[4];", code);
    vec![
        case(looping("«int i = 0; while (i++ < 4)|for (int i = 0; i < 4; i++)» c *= 0.9;"), "this is a `while` loop"),
        case(looping("for (int i = 0; i < «n|4»; i++) c *= 0.8;"), "does not compare its counter with a constant"),
        case(looping("for (int i = «n|1»; i < 4; i++) c *= 0.7;"), "does not start from a constant"),
        case(looping("for (int i = 1; i < 9; i «*|+»= 2) c *= 0.6;"), "does not step its counter by a constant"),
        case(looping("for (int i = 0; i < 4; i++) { c *= 0.5; «i++;|» }"), "body changes its counter"),
        case(looping("for (int i = 0; i < 3; i++) c += all[«n|i + 1»];"), "`all` has an index that is not constant"),
        case(
            vertex(
                "100",
                "uniform int n; uniform vec2 all[2];",
                "vec2 own[2]; own[0] = own[1] = position; gl_Position.xy += «own|all»[n];",
            ),
            "`own` has an index that is not constant",
        ),
        case(
            fragment(
                "100",
                "«#extension GL_OES_standard_derivatives : enable|»\n",
                "c.r = «fwidth|abs»(gl_FragCoord.x);",
            ),
            "`fwidth` is not in the GLSL ES 1.00 of WebGL 1",
        ),
        case(
            fragment("100", "«#extension GL_EXT_frag_depth : require|»\n", ""),
            "WebGL 1 lacks `GL_EXT_frag_depth`, and the shader does not compile without that",
        ),
        case(fragment("100", "uniform float «webgl_|»gain;", ""), "the name `webgl_gain`"),
        case(
            fragment(
                "100",
                "struct A { float x; }; struct B { A x; }; struct C { B x; }; struct D { C x; }; «struct E { D x; };|»",
                "",
            ),
            "`E` has 5 levels of structs",
        ),
    ]
}

pub fn webgl2() -> Vec<Case> {
    vec![
        case(fragment("300 es", "layout(«shared|std140») uniform Block { vec4 x; };", ""), "the `shared` layout"),
        case(
            fragment(
                "300 es",
                "uniform float a[2], b[2];",
                "c.r = «(c.g > a[1] ? a : b)[0]|c.g > a[1] ? a[0] : b[0]»;",
            ),
            "picks between arrays",
        ),
        case(fragment("3«1|0»0 es", "", ""), "WebGL 2 does not compile GLSL ES 3.10"),
    ]
}

#[test]
fn webgl() {
    check("ES_20", "webgl1", &webgl1());
    check("ES_30", "webgl2", &webgl2());
}

#[test]
fn opengl_es_2_packs_into_vectors() {
    let summed = "for (int i = 0; i < 16; i++) c.r += weights[i];";
    let cases = [
        case(
            fragment(
                "100",
                "uniform float weights[16]; uniform «vec4|vec3» tint;",
                &format!("{summed} c.rgb *= tint.rgb;"),
            ),
            "pack into 17 vectors",
        ),
        case(
            shaders(
                "100",
                ["varying mat4 a, b; «varying float d;|float d;»", "a = b = mat4(position.x); d = position.y;"],
                ["varying mat4 a, b; «varying float d;|const float d = 1.0;»", "c = a * b * c * d;"],
            ),
            "pack into 9 vectors",
        ),
        case(
            vertex("100", "uniform sampler2D heights;", "«gl_Position.y += texture2D(heights, position).r;|»"),
            "promises none",
        ),
        case(
            fragment(
                "100",
                "«#extension GL_EXT_draw_buffers : enable|»\n",
                "for (int i = 0; i < «2|gl_MaxDrawBuffers»; i++) gl_FragData[i] = c;",
            )
            .replace("gl_FragColor = c;", ""),
            "`gl_FragData` past element 0",
        ),
        case(
            fragment("100", "«|#ifdef GL_FRAGMENT_PRECISION_HIGH»\nprecision highp float;\n«|#endif»\n", ""),
            "it uses `highp`",
        ),
    ];
    check("ES_20", "es2.0", &cases);
}

#[test]
fn macos() {
    let samplers = |count| (0..count).map(|it| format!("c += texture(all[{it}], c.xy);")).collect::<String>();
    let cases = [
        case(fragment("4«3|1»0 core", "", ""), "does not compile GLSL 4.30"),
        case(
            fragment(
                "410 core",
                "«#extension GL_ARB_shading_language_420pack : enable|»\n«layout(binding = 1)|» uniform sampler2D t;",
                "",
            ),
            "`binding` is not in the GLSL 4.10",
        ),
        case(
            fragment("330 core", "uniform sampler2D t;", "c = «texture2D|texture»(t, c.xy);"),
            "`texture2D` is not in",
        ),
        case(
            fragment("330 core", "uniform sampler2D all[17];", &format!("«{}|{}»", samplers(17), samplers(16))),
            "uses 17 samplers",
        ),
        case(
            vertex("330 core", "uniform mat4 bones[«257|256»];", "gl_Position *= bones[gl_VertexID];"),
            "4112 uniform components",
        ),
        case(
            fragment(
                "330 core",
                "#ifdef GL_ARB_derivative_control\n#extension GL_ARB_derivative_control : enable\n#define SLOPE dFdxFine\n#else\n#define SLOPE «dfdx|dFdx»\n#endif\n",
                "c = SLOPE(gl_FragCoord);",
            ),
            "lacks `GL_ARB_derivative_control`, and the shader does not compile without that",
        ),
    ];
    check("CORE_33", "macos", &cases);
}

#[test]
fn compute_shaders_and_blocks() {
    let compute = |head: &str| format!("use_compute({:?});", format!("#version 310 es\n{head}"));
    let cases = [
        case(
            compute("layout(local_size_x = 16, local_size_y = «16|8») in; void main() {}"),
            "GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS",
        ),
        case(
            compute(
                "layout(local_size_x = 1) in; shared vec4 all[«1025|1024»]; layout(std430) buffer Out { vec4 x; };
                void main() { all[int(x.x)] = x; barrier(); x = all[int(x.y)]; }",
            ),
            "GL_MAX_COMPUTE_SHARED_MEMORY_SIZE",
        ),
        case(
            vertex("310 es", "layout(std430) readonly buffer In { float z; };", "«gl_Position.z = z;|»"),
            "GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS",
        ),
        case(
            vertex("310 es", "layout(std140) uniform In { float z[«1025|1024»]; };", "gl_Position.z = z[gl_VertexID];"),
            "GL_MAX_UNIFORM_BLOCK_SIZE",
        ),
        case(
            fragment("310 es", "uniform sampler2D t;", "c = textureOffset(t, c.xy, ivec2(«-9|-8», 7));"),
            "has an offset of -9",
        ),
    ];
    check("ES_31", "es3.1", &cases);
}

#[test]
fn files_are_judged_too() {
    let folder = Program::command(&[]);
    let text = "precision mediump float;\nuniform int n;\nvoid main() {\n  for (int i = 0; i < n; i++) gl_FragColor = vec4(i);\n}\n";
    folder.write("blur.frag", text);
    let judged = |target| folder.glwhy(&["shader", "--target", target, "blur.frag"]);
    let (refused, taken) = (judged("webgl1"), judged("es3.0"));
    assert_eq!((refused.status, taken.status), (1, 0), "{refused:?} {taken:?}");
    assert!(refused.stdout.contains("blur.frag:4") && refused.stdout.contains("but not on WebGL 1"), "{refused:?}");
}
