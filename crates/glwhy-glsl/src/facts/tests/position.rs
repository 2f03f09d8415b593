use super::{Sample, tells};
use crate::ShaderStage;

fn vertex(body: &str) -> Sample {
    let globals = "uniform mat4 p, v; uniform bool on; in vec4 at, b, position; out vec4 shade;
        vec4 whole(vec3 part) { return vec4(part, 1); }";
    Sample::new(ShaderStage::Vertex, globals, body)
}

#[test]
fn a_value_reaches_the_position_through_variables_and_functions_whatever_its_name() {
    let sample = vertex("vec3 own = at.xyz; shade = position; gl_Position = whole(own); if (on) gl_Position.x += b.x;");
    let all = ["at", "b", "position", "on"].map(|name| sample.global(name));
    assert_eq!(all.map(|it| it.goes_into_position()), [true, true, false, false]);
    assert_eq!(all.map(|it| it.may_move_position()), [true, true, false, true]);
}

#[test]
fn a_factor_is_followed_to_the_position() {
    let scaled = [
        "vec3 w = vec3(v * vec4(at.xyz + b.xyz, 1)); gl_Position = p * vec4(w, 1);",
        "gl_Position = at; gl_Position *= v;",
        "gl_Position = (v * at).xyww; gl_Position.y = -gl_Position.y;",
    ];
    let other = [
        "gl_Position = at + v * b;",
        "gl_Position = mix(at, v * b, 0.5);",
        "shade = v * at; gl_Position = at;",
        "gl_Position = v * at; if (on) gl_Position = at;",
        "gl_Position = on ? v * at : at;",
    ];
    tells(|body| vertex(body).global("v").scales_position(), &scaled, &other);
}

#[test]
fn a_sky_takes_z_from_w() {
    let skies = [
        "gl_Position = (p * at).xyww;",
        "gl_Position = p * at; gl_Position.z = gl_Position.w;",
        "vec4 q = p * at; gl_Position = vec4(q.xy, q.w, q.w);",
    ];
    tells(|body| vertex(body).facts().takes_z_from_w(), &skies, &["gl_Position = at / at.w; shade = b.xyww;"]);
}

fn products(body: &str) -> Vec<(String, bool, bool)> {
    let sample = vertex(body);
    sample.facts().products().iter().map(|it| (it.matrices.concat(), it.is_row_vector, it.is_position)).collect()
}

#[test]
fn the_side_of_the_vector_is_found() {
    assert_eq!(products("gl_Position = p * v * vec4(at.xy * 2.0, 0, 1);"), [("pv".into(), false, true)]);
    assert_eq!(products("gl_Position = p * (v * whole(at.xyz));"), [("pv".into(), false, true)]);
    assert_eq!(products("vec3 eye = (at * v * p).xyz;"), [("vp".into(), true, false)]);
    assert_eq!(products("mat4 both = v * p; gl_Position = at * both;"), [("vp".into(), true, true)]);
}

#[test]
fn other_uses_of_a_matrix_are_left_out() {
    assert_eq!(products("gl_Position = transpose(p) * at;"), []);
    assert_eq!(products("mat4 own = p; own[0] = b; gl_Position = own * at;"), []);
}

#[test]
fn a_w_of_zero_counts_only_in_the_final_position() {
    let sample = vertex("gl_Position = p * vec4(at.xyz, 0.0);");
    assert_eq!(sample.text_at(sample.facts().products()[0].zero_w), "0.0");
    let later = vertex("gl_Position = p * vec4(at.xyz, 0.0); gl_Position.w = 1.0;");
    assert_eq!(later.facts().products()[0].zero_w, None);
}
