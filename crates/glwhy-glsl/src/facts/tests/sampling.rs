use super::Sample;
use crate::ShaderStage;
use crate::facts::{Reading, Texel};

fn fragment(body: &str) -> Sample {
    let globals = "uniform sampler2D s; uniform float z; uniform bool on; uniform vec4 tint; in vec2 uv; out vec4 c, d;
        vec4 read() { return texture(s, uv); } vec4 times(vec4 v, float k) { return v * k; }
        vec4 maybe(sampler2D from) { return z > 0.0 ? texture(from, uv) : tint; }";
    Sample::new(ShaderStage::Fragment, globals, body)
}

#[test]
fn a_read_under_a_condition_may_not_happen() {
    let cases = [
        ("c = texture(s, uv); if (c.a < 0.5) discard;", Reading::Always),
        ("c = texture(s, uv); if (on) { c = c.rrra; }", Reading::Likely),
        ("if (on) { c = tint; } c *= read();", Reading::Likely),
        ("if (on) { c = vec4(1); c *= texture(s, uv); }", Reading::Perhaps),
        ("c.xy = textureSize(s, 0);", Reading::Perhaps),
        ("c = on ? texture(s, uv) : tint;", Reading::Perhaps),
        ("c = maybe(s);", Reading::Perhaps),
        ("if (on) { c = tint; return; } c = texture(s, uv);", Reading::Perhaps),
    ];
    for (body, reading) in cases {
        assert_eq!(fragment(body).global("s").reading(), reading, "{body}");
    }
}

/// Checks whether `z` decides the read of `s`, and whether it decides the value.
#[track_caller]
fn has_role(role: (bool, bool), bodies: &[&str]) {
    for body in bodies {
        let sample = fragment(body);
        let found = sample.global("s").switches();
        assert_eq!((found.of_read.contains(&"z".into()), found.of_value.contains(&"z".into())), role, "{body}");
    }
}

#[test]
fn a_condition_around_the_read_is_a_switch() {
    let bodies = [
        "if (z > 0.0) c = texture(s, uv);",
        "if (z == 0.0) { c = tint; } else { c = read(); }",
        "if (z == 0.0) c = tint; else if (on) c = read();",
        "bool on = z > 0.0; c = on ? read() : tint;",
        "if (z == 0.0) { c = tint; return; } c = read();",
        "for (int i = 0; i < int(z); i++) { c += read(); }",
        "c = maybe(s);",
    ];
    has_role((true, true), &bodies);
}

#[test]
fn a_weight_or_a_later_condition_decides_only_the_value() {
    let bodies = [
        "c = tint + z * texture(s, uv);",
        "vec4 t = read(); float k = 2.0 * z; c = mix(tint, t, k);",
        "vec4 t = read(); if (z > 0.0) c.rgb *= t.rgb;",
        "c = read(); c *= z;",
        "c = times(read(), z);",
    ];
    has_role((false, true), &bodies);
}

#[test]
fn a_variable_that_only_adds_to_the_result_is_no_switch() {
    let bodies = [
        "c = (on ? texture(s, uv) : tint) * (1.0 + uv.x * z);",
        "vec4 glow = tint * z; c = read() + glow;",
        "if (z > 0.0) d = tint; c = read();",
        "c = read(); c += tint * z;",
    ];
    has_role((false, false), &bodies);
}

#[test]
fn one_read_at_the_fragments_place_is_told_from_others() {
    let cases = [
        ("c = texelFetch(s, ivec2(gl_FragCoord.xy), 0);", Some(Texel::Own)),
        ("ivec2 at = ivec2(gl_FragCoord); c = texelFetch(s, at, 0);", Some(Texel::Own)),
        ("c = texelFetch(s, ivec2(gl_FragCoord.yx), 0);", Some(Texel::Chosen)),
        ("c = texture(s, gl_FragCoord.xy / textureSize(s, 0));", Some(Texel::Chosen)),
        ("c = texture(s, uv);", None),
        ("for (int i = 0; i < 2; i++) c += texelFetch(s, ivec2(i), 0);", None),
    ];
    for (body, texel) in cases {
        assert_eq!(fragment(body).global("s").sole_texel(), texel, "{body}");
    }
}
