//! A result that is undefined in this run is reported at its GLSL line, and only if it reaches an output.

use crate::support::{Program, Run};
use glwhy_report::Finding;

const DOMAIN: &str = "shader-argument-outside-domain";
const DIVISION: &str = "shader-division-by-zero";
const BOUNDS: &str = "shader-bounds-out-of-order";
const ACCESS: &str = "shader-access-out-of-range";
const UNSET: &str = "shader-unset-value-used";
const DERIVATIVE: &str = "shader-derivative-in-branch";

const HEADER: &str = "uniform float zero, one; uniform int none, three; uniform sampler2D plain, mipmapped;";
const SET_UP: &str = r#"
    glUniform1f(glGetUniformLocation(made, "zero"), 0), glUniform1f(glGetUniformLocation(made, "one"), 1);
    glUniform1i(glGetUniformLocation(made, "none"), 0), glUniform1i(glGetUniformLocation(made, "three"), 3);
    glUniform1i(glGetUniformLocation(made, "plain"), 0), glUniform1i(glGetUniformLocation(made, "mipmapped"), 1);
    unsigned char noise[64 * 64 * 4];
    for (size_t i = 0; i < sizeof noise; i++) noise[i] = i * i / 7;
    for (int unit = 0; unit < 2; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit), texture_2d(64, 64);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 64, 64, GL_RGBA, GL_UNSIGNED_BYTE, noise);
    }
    glGenerateMipmap(GL_TEXTURE_2D), glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glClearColor(0.2, 0.3, 0.4, 1);
    triangle();"#;

/// A triangle whose shaders set `c` from `uv`, and `p` from `position`.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub api: &'a str,
    pub functions: &'a str,
    pub vertex: &'a str,
    pub fragment: &'a str,
    /// C that runs once, and C that draws each frame.
    pub state: &'a str,
    pub draw: &'a str,
}

pub const PLAIN: Scene = Scene {
    api: "CORE_33",
    functions: "",
    vertex: "",
    fragment: "",
    state: "",
    draw: "glDrawArrays(GL_TRIANGLES, 0, 3);",
};

impl Scene<'_> {
    pub fn program(self) -> Program {
        let Scene { api, functions, vertex, fragment, state, draw } = self;
        let (version, [input, output, varying], colour) = match api {
            "ES_20" => (
                "100\nprecision mediump float;",
                ["attribute", "varying", "varying"],
                "\n#define colour gl_FragColor\n",
            ),
            "COMPAT_21" => ("110", ["attribute", "varying", "varying"], "\n#define colour gl_FragColor\n"),
            "ES_31" => ("310 es\nprecision mediump float;", ["in", "out", "in"], "out vec4 colour;"),
            _ => ("330 core", ["in", "out", "in"], "out vec4 colour;"),
        };
        let head =
            format!("#version {version}\nprecision highp int;\n{HEADER}").replace("110\nprecision highp int;", "110");
        let vertex = format!(
            "{head} {input} vec2 position; {output} vec2 uv;
            void main() {{ vec2 p = position; uv = p * 0.5 + 0.5;\n{vertex}\ngl_Position = vec4(p, 0.0, 1.0); }}"
        );
        let fragment = format!(
            "{head} {varying} vec2 uv; {colour}\n{functions}\nvoid main() {{ vec3 c = vec3(0.5); float a = 1.0;\n{fragment}\ncolour = vec4(c, a); }}"
        );
        let source = format!(
            "#include \"example.h\"
            int main(void) {{
                start({api});
                GLuint made = use({vertex:?}, {fragment:?});
                {SET_UP} {state}
                EACH_FRAME {{ {draw} print_centre(); }}
                printf(\"%x\\n\", glGetError());
            }}"
        );
        let program = Program::from_source("main.c", &source, &["-lEGL", "-lOpenGL"]);
        match api {
            "ES_20" => program.env("MESA_GLES_VERSION_OVERRIDE", "2.0"),
            "COMPAT_21" => program.env("MESA_GL_VERSION_OVERRIDE", "2.1"),
            _ => program,
        }
    }

    /// Some of the pixels are undefined, so they are not compared with a run alone.
    #[track_caller]
    pub fn finds(self, rule: &str, words: &[&str]) -> Run {
        let run = self.program().watch(&[]);
        assert_says(&run, rule, words);
        run
    }

    #[track_caller]
    pub fn is_quiet(self) {
        let run = self.program().watch_unchanged(&[]);
        run.assert_quiet();
        assert!(!run.stderr.contains("undefined results"), "it was not examined:\n{}", run.stderr);
    }
}

pub fn words_of(finding: &Finding) -> String {
    let related = finding.related.iter().map(|it| it.message.clone());
    let quoted = finding.shader.iter().map(|it| format!("{} <{}>", it.message, it.text));
    [finding.message.clone()]
        .into_iter()
        .chain(finding.notes.clone())
        .chain(related)
        .chain(quoted)
        .collect::<Vec<_>>()
        .join("\n")
}

#[track_caller]
pub fn assert_says(run: &Run, rule: &str, words: &[&str]) {
    let said = words_of(run.only(rule));
    assert!(run.faults().len() == 1 && words.iter().all(|it| said.contains(it)), "wanted {words:?}:\n{}", run.stderr);
}

fn shading(fragment: &str) -> Scene<'_> {
    Scene { fragment, ..PLAIN }
}

#[test]
fn each_function_is_caught_outside_its_domain_with_its_operands() {
    let cases = [
        ("c.g = sqrt(-one * 0.15625);", "negative number, -0.1562"),
        ("c = sqrt(vec3(1.0, uv.x, -2.0 * one));", "a component of `vec3(1.0, uv.x, -2.0 * one)` is -2"),
        ("c.g = pow(-3.0 * one, 2.0);", "raises a negative number, -3, to a power"),
        ("c.g = pow(zero, zero);", "raises zero to the power 0"),
        ("c.g = log2(-one);", "logarithm of a negative number"),
        ("c.g = exp(log(zero) * 0.02);", "logarithm of zero"),
        ("c.g = asin(one * 1.0000002);", "is given 1.0000002, which is outside -1 to 1"),
        ("c.g = atan(zero, zero);", "angle of (0, 0)"),
        ("c = normalize(vec3(uv, 1.0) * zero);", "has length 0"),
        ("c.rg = inverse(mat2(one, one, one, one)) * uv;", "singular matrix"),
        ("c.g = zero * inversesqrt(zero) + 0.5;", "square root of zero"),
        ("c.g = exp(one * 200.0) * zero + 0.5;", "overflows to infinity: it is given 200"),
    ];
    cases.into_iter().for_each(|(fragment, words)| _ = shading(fragment).finds(DOMAIN, &[words, fragment]));
}

#[test]
fn every_form_of_division_is_guarded() {
    let cases = [
        ("c.g = zero / (one - 1.0);", "divides 0 by zero, which gives NaN"),
        ("c.rg /= vec2(one, zero); c *= zero; c += 0.5;", "divides 0.5 by zero, which gives an infinity"),
        ("c.g = mod(uv.x, zero);", "`zero` is 0"),
        ("c.g = float(7 % none) * 0.1;", "divides 7 by zero, so its result is undefined"),
        ("mat2 m = mat2(zero) / (one - 1.0); c.rg = m * uv;", "which gives NaN"),
    ];
    cases.into_iter().for_each(|(fragment, words)| _ = shading(fragment).finds(DIVISION, &[words]));
}

#[test]
fn an_infinity_that_behaves_like_a_huge_number_is_no_fault() {
    let cases = [
        "c.g = min(one / zero, 0.8);",
        "c.g = 1.0 / (1.0 + exp(one * 200.0));",
        "c.g = atan(one / zero);",
        "c.g = max(log2(zero), 0.5);",
    ];
    cases.into_iter().map(shading).for_each(Scene::is_quiet);
}

#[test]
fn a_fault_that_reaches_no_used_output_is_not_reported() {
    let blended = "glEnable(GL_BLEND), glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);";
    let behind = "glUniform1f(glGetUniformLocation(made, \"one\"), -1), glDepthRange(0, 0.5), glDrawArrays(GL_TRIANGLES, 0, 3);
                  glUniform1f(glGetUniformLocation(made, \"one\"), 1), glDepthRange(0.5, 1), glDrawArrays(GL_TRIANGLES, 0, 3);";
    let masked = "glClearColor(0, 0, 0, 0), glClear(GL_COLOR_BUFFER_BIT), glEnable(GL_SCISSOR_TEST), glScissor(32, 0, 32, 64);
                  glClearColor(0, 0, 0, 1), glClear(GL_COLOR_BUFFER_BIT), glDisable(GL_SCISSOR_TEST), glEnable(GL_BLEND);
                  glBlendFunc(GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA), glDrawArrays(GL_TRIANGLES, 0, 3);";
    let covered =
        "GLuint samples; glActiveTexture(GL_TEXTURE2), render_target(SIZE, SIZE), glGenRenderbuffers(1, &samples);
                   glBindRenderbuffer(GL_RENDERBUFFER, samples), glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
                   glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, SIZE, SIZE);
                   glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, samples);
                   GLint target; glGetIntegerv(GL_FRAMEBUFFER_BINDING, &target);";
    let resolved = "glBindFramebuffer(GL_FRAMEBUFFER, target), glClear(GL_COLOR_BUFFER_BIT), glDrawArrays(GL_TRIANGLES, 0, 3);
                    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0), glBlitFramebuffer(0, 0, 64, 64, 0, 0, 64, 64, GL_COLOR_BUFFER_BIT, GL_NEAREST);
                    glBindFramebuffer(GL_FRAMEBUFFER, 0);";
    let scenes = [
        shading("float r = sqrt(uv.x - 0.5); if (uv.x > 0.5) c.g = r;"),
        shading("c.g = sqrt(uv.x - 0.5); if (uv.x < 0.5) discard;"),
        shading("a = sqrt(-one);"),
        shading("float r = zero / zero; c.g = isnan(r) ? 0.1 : r;"),
        shading("float r = zero / zero; c.g = r < 0.0 || r >= 0.0 ? r : 0.1;"),
        shading("c.g += smoothstep(one, float(three - 2), uv.x) * zero;"),
        shading("float w = fwidth(floor(uv.x * 2.0)); c.g = smoothstep(0.3 - w, 0.3 + w, uv.y);"),
        Scene { state: "glClear(GL_COLOR_BUFFER_BIT), glColorMask(1, 0, 1, 1);", ..shading("c.g = sqrt(-one);") },
        Scene { state: blended, ..shading("a = step(0.5, uv.x); c.g = sqrt(uv.x - 0.5);") },
        Scene { state: "glEnable(GL_DEPTH_TEST);", draw: behind, ..shading("c.g = sqrt(-one);") },
        Scene { draw: masked, ..shading("c.g = sqrt(uv.x - 0.5);") },
        Scene { state: covered, draw: resolved, ..shading("a = step(0.5, uv.x); c.g = sqrt(uv.x - 0.5);") },
        Scene { vertex: "uv.y = sqrt(-one);", ..shading("c.g = uv.x;") },
    ];
    scenes.into_iter().for_each(Scene::is_quiet);
    Scene { state: blended, ..shading("a = sqrt(-one);") }.finds(DOMAIN, &[]);
    shading("float r = zero / zero; c.g = isnan(r) ? 0.1 : r; c.r = r;").finds(DIVISION, &[]);
}

#[test]
fn two_faults_in_one_value_do_not_hide_each_other() {
    let run = shading("c.g = clamp(sqrt(-one)\n+ acos(2.0 * one), 0.0, 1.0);").program().watch(&[]);
    assert_eq!(run.faults().iter().map(|it| it.rule.as_str()).collect::<Vec<_>>(), [DOMAIN; 2], "{}", run.stderr);
}

#[test]
fn bounds_and_indices_are_checked() {
    shading("c.g = float(clamp(int(uv.x), three, none + 1)) * 0.1;")
        .finds(BOUNDS, &["a minimum, 3, that is greater than its maximum, 1"]);
    shading("c.g = smoothstep(0.75, 0.25, uv.x);").finds(BOUNDS, &["first edge of `smoothstep`, 0.75"]);
    shading("c.g = uv[three];\nc.b = uv[three];")
        .finds(ACCESS, &["the index is 3, and `uv` has 2 parts", "`three` set here"]);
    shading("float w[2] = float[](0.1, 0.2); w[none - 1] = 0.9; c.g = w[0];")
        .finds(ACCESS, &["writes out of range: the index is -1"]);
    let lamps =
        Scene { functions: "struct Lamp { vec3 tint; float reach; }; vec3 of(Lamp it) { return it.tint; }", ..PLAIN };
    Scene { fragment: "Lamp all[1] = Lamp[](Lamp(c, 1.0)); c = of(all[three]);", ..lamps }
        .finds(ACCESS, &["`all` has 1 element"]);
    shading("c = texelFetch(plain, ivec2(64, three), 0).rgb;")
        .finds(ACCESS, &["texel (64, 3) is outside `plain`, whose size is 64 x 64"]);
    shading("c = texelFetch(mipmapped, ivec2(9), three).rgb;")
        .finds(ACCESS, &["outside level 3 of `mipmapped`, whose size is 8 x 8"]);
    shading(
        "c = texelFetchOffset(plain, ivec2(63), 0, ivec2(1, 0)).rgb;\nc += texelFetch(plain, ivec2(-three), 0).rgb;",
    )
    .finds(ACCESS, &["texel (64, 63)"]);
    shading("c += zero * texelFetch(plain, ivec2(64, three), 0).rgb;").is_quiet();
}

#[test]
fn a_value_is_unset_only_on_the_path_that_is_taken() {
    let partly =
        "float pick(float x) { if (x > 0.5) return 0.9; } void fill(float x, out vec2 v) { if (x > 0.5) v = vec2(x); }";
    let scene = |fragment| Scene { functions: partly, fragment, ..PLAIN };
    scene("c.g = pick(uv.x);").finds(UNSET, &["`pick` ends without returning a value"]);
    scene("fill(uv.x, c.rg);").finds(UNSET, &["`v`"]);
    scene("float w[3]; for (int i = 0; i < three - 1; i++) w[i] = uv.x * float(i + three); c.g = w[2] + float(three);")
        .finds(UNSET, &["`w` is read before"]);
    scene("float t; if (uv.x > 0.5) t = uv.y * 20.0; c.g = step(10.0, t);").finds(UNSET, &["`t`"]);
    scene("if (uv.x > 0.5) return;").finds(UNSET, &["`colour`", "return;"]);
    scene("c.g = pick(one); fill(one, c.rb); float w[3]; for (int i = 0; i < three; i++) w[i] = 0.2; c *= w[2];")
        .is_quiet();
}

/// The driver may take the branch for granted, and then keeps no value for its uniform.
#[test]
fn a_switch_that_the_driver_dropped_is_not_taken_for_zero() {
    let fogged =
        Scene { functions: "uniform bool on;", fragment: "float fog; if (on) fog = uv.x; c.g = fog;", ..PLAIN };
    let set = |value| format!("glUniform1i(glGetUniformLocation(made, \"on\"), {value});");
    Scene { state: &set(1), ..fogged }.is_quiet();
    Scene { state: &set(0), ..fogged }.finds(UNSET, &["`fog`"]);
    fogged.finds(UNSET, &["`fog`"]);
    let unclear = set(1) + "glUniform1i(glGetUniformLocation(made, \"none\"), 0);";
    Scene { state: &unclear, ..fogged }.is_quiet();
    Scene { vertex: "uv = vec2(one);", fragment: "float fog; if (uv.x > 0.5) fog = 0.25; c.g = fog;", ..PLAIN }
        .is_quiet();
}

#[test]
fn a_derivative_is_undefined_only_where_a_quad_parts() {
    shading("for (float x = 0.0; x < uv.x * 7.3; x++) c += 0.1 * texture(mipmapped, uv * x).rgb;")
        .finds(DERIVATIVE, &["mipmap level"]);
    shading("c.g = uv.x < uv.y * 0.9 ? dFdx(uv.x) : 0.5;")
        .finds(DERIVATIVE, &["this differs between neighbouring fragments"]);
    shading("if (uv.x < uv.y * 0.9) discard; c.g = fwidth(uv.x);")
        .finds(DERIVATIVE, &["a discard ends some neighbours"]);
    shading("if (uv.x < uv.y * 0.9) c.g = fwidth(uv.x) * 30.0;").finds(DERIVATIVE, &["`fwidth(uv.x)`"]);
    shading("if (gl_FragCoord.x < 32.0) c = texture(mipmapped, uv * 2.0).rgb;").is_quiet();
    let state = "glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);";
    Scene { state, ..shading("if (uv.x < uv.y * 0.9) c = texture(mipmapped, uv * 2.0).rgb;") }.is_quiet();
    shading("if (uv.x < uv.y * 0.9) c = texture(plain, uv * 2.0).rgb;").is_quiet();
    shading("if (uv.x < uv.y * 0.9) discard; c = texture(mipmapped, uv * 2.0).rgb;").is_quiet();
}

#[test]
fn values_are_exact_in_the_oldest_versions_and_in_es() {
    for api in ["ES_20", "COMPAT_21", "ES_31"] {
        Scene { api, ..shading("c.g = sqrt(one * -1536.0);") }
            .finds(DOMAIN, &["negative number, -1536,", "pixels of the window"]);
        let vertex = "if (p.x > 0.5) uv.x = acos(one * 1.25);";
        Scene { api, vertex, ..shading("c.g = uv.x;") }.finds(DOMAIN, &["is given 1.25,", "it happens for 1 vertex"]);
        Scene { api, ..shading("float g; if (uv.x > 0.5) g = 0.2; c.g = g;") }.finds(UNSET, &["`g`"]);
        Scene { api, ..shading("float r = sqrt(uv.x - 0.5); if (uv.x > 0.5) c.g = r;") }.is_quiet();
    }
}

#[test]
fn a_vertex_is_found_though_its_triangle_is_lost() {
    let scene = Scene { vertex: "p = normalize(p - vec2(0.0, 0.8)) * 0.5;", ..PLAIN };
    scene.finds(DOMAIN, &["at vertex 2", "the vertex input `position` is (0, 0.8) at that vertex"]);
}

#[test]
fn a_draw_between_begin_and_end_or_in_a_list_is_examined() {
    let corners = "glBegin(GL_TRIANGLES); glVertex2f(-1, -1), glVertex2f(1, -1), glVertex2f(0, 1); glEnd();";
    let old = Scene { api: "COMPAT_21", state: "glEnable(GL_DEPTH_TEST);", draw: corners, ..PLAIN };
    Scene { fragment: "c.g = sqrt(uv.x - 0.5);", ..old }.finds(DOMAIN, &[]);
    Scene { vertex: "p.x *= sqrt(p.y);", ..old }.finds(DOMAIN, &["it happens for 2 vertices"]);
    let state = &format!("glNewList(1, GL_COMPILE); {corners} glEndList();");
    Scene { fragment: "c.g = sqrt(uv.x - 0.5);", state, draw: "glCallList(1);", ..old }.finds(DOMAIN, &[]);
}

#[test]
fn a_loop_that_a_replaced_value_would_keep_going_ends() {
    let scene = shading("float x = sqrt(-one); while (x < 1.0) x += zero; c.g = x;");
    scene.finds(DOMAIN, &["negative number"]);
    // Softpipe, like a GPU, has no limit of its own.
    let nested = "for (int i = 0; i < 250; i++) { NEXT c.g += 1e-9 * sin(c.g + uv.x); if (!(r > 0.0)) break; }";
    let nested =
        (0..4).fold("float r = sqrt(-one); NEXT".to_owned(), |all, _| all.replace("NEXT", nested)).replace("NEXT", "");
    let scene = Scene { state: "glViewport(31, 31, 2, 2);", ..shading(&nested) };
    assert_says(&scene.program().env("GALLIUM_DRIVER", "softpipe").watch(&[]), DOMAIN, &[]);
}

#[test]
fn nan_that_no_guard_explains_is_found_in_an_output_though_the_rest_shows() {
    let state = "glActiveTexture(GL_TEXTURE0); glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, 2, 1, 0, GL_RED, GL_FLOAT, (float[]){0.5, NAN});";
    Scene { state, ..shading("c.g = texture(plain, uv).r;") }
        .finds("output-not-a-number", &["`plain` reads texture 1"]);
    Scene { state, ..shading("c.g = texture(plain, uv * 0.4).r;") }.is_quiet();

    let state = "glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer(GL_UNIFORM_BUFFER, 16, (float[4]){NAN}));";
    let block = Scene { state, functions: "layout(std140) uniform Fog { float fog; };", ..PLAIN };
    Scene { fragment: "if (uv.x > 0.5) c.g = fog;", ..block }.finds("output-not-a-number", &["`fog` is NaN"]);
    let escapes =
        "vec2 z = uv * 3.0; for (int i = 0; i < 30; i++) z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y); c.gb = z;";
    shading(escapes).finds("output-not-a-number", &[]);
}
