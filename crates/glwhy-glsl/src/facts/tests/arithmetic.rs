use super::{Sample, tells};
use crate::ShaderStage;

fn sample(body: &str) -> Sample {
    let globals = "#define N 4
        uniform float u, v[8]; uniform bool a; uniform int n; uniform sampler2D s; in vec2 uv; out float x; out vec4 c;
        float f() { return u; } float g(float y) { return y; } float g(int y) { return u; }";
    Sample::new(ShaderStage::Fragment, globals, body)
}

/// With no function that names `u`.
fn bare(body: &str) -> Sample {
    Sample::new(ShaderStage::Fragment, "uniform float u; in float y; out float x;", body)
}

#[test]
fn branches_and_what_follows_a_return_are_not_certain() {
    let certain = [
        "x = u;",
        "if (a) { x = 1.0; } else x = 2.0; x = f();",
        "if (u > 0.0) {}",
        "for (int i = 0; i < N; i++) { x += u; }",
        "if (a) discard; x = g(1);",
    ];
    let doubtful = [
        "if (a) x = u;",
        "if (a) x = 1.0; else { f(); }",
        "x = a ? u : 0.0;",
        "if (a) return; x = u;",
        "if (a && u > 0.0) {}",
        "for (int i = 0; i < n; i++) x += u;",
        "float u = 1.0; x = u;",
        "x = g(1.0);",
    ];
    tells(|body| sample(body).global("u").is_certainly_used(), &certain, &doubtful);
}

#[test]
fn constant_loops_and_indices_tell_what_is_used() {
    let cases = [
        ("for (int i = 0; i < N; i++) x += g(v[i]);", 4),
        ("for (int i = 0; i <= 6; i += 4) x += v[i];", 5),
        ("for (int i = 0; i < N; i++) { x += v[i]; if (a) break; }", 1),
        ("x = v[N / 2] + v[n]; if (a) x = v[7];", 3),
    ];
    for (body, count) in cases {
        assert_eq!(sample(body).global("v").elements_certainly_used(), count, "{body}");
    }
}

#[test]
fn an_offset_is_told_from_a_scale() {
    let (added, multiplied) = (["x = y + u;", "x = y; x -= u;"], ["x = u * y;", "x = y; x *= u;"]);
    tells(|body| bare(body).global("u").is_only_added(), &added, &["x = y + u * y;", "x = u - y;", "x = -u;"]);
    tells(|body| bare(body).global("u").is_only_multiplied(), &multiplied, &added);
    tells(|body| bare(body).global("u").is_only_summed(), &["x = y; x += y * u;"], &["x = y + u;"]);
}

#[test]
fn a_division_counts_where_its_result_is_needed() {
    let certain =
        ["x = y / u;", "x = y; x /= u; if (y > 0.0) x = 1.0;", "float q = y / u; x = q * (y > 0.0 ? y : 1.0);"];
    let doubtful = ["x = u / y;", "if (u != 0.0) x = y / u;", "float q = y / u; if (y > 0.0) x = q;"];
    tells(|body| bare(body).global("u").is_certain_divisor(), &certain, &doubtful);
}

#[test]
fn only_an_assignment_to_an_output_writes_out() {
    let is_written_out = |body: &str| bare(body).global("u").is_certainly_written_out();
    tells(is_written_out, &["x = u * y;"], &["float q = u; x = q;", "if (y > 0.0) x = u;"]);
}

#[test]
fn a_fixed_exponent_is_worked_out() {
    let exponents = |body| sample(body).facts().powers().iter().map(|it| it.exponent as f32).collect::<Vec<_>>();
    assert_eq!(exponents("float gamma = 2.0; c.rgb = pow(uv.xyx, vec3(1.0 / gamma));"), [0.5]);
    assert_eq!(exponents("c = pow(uv.xyxy, vec4(2.5, 2.5, 2.5, 1.0));"), [2.5]);
    for body in ["c = pow(uv.xyxy, vec4(u));", "c.a = pow(uv.x, 2.2);", "if (a) c = pow(uv.xyxy, vec4(2.2));"] {
        assert_eq!(exponents(body), [], "{body}");
    }
    assert_eq!(sample("c = pow(texture(s, uv), vec4(2.2));").facts().powers()[0].samplers, ["s"]);
}
