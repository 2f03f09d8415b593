use super::{Sample, tells};
use crate::ShaderStage;

#[test]
fn declarations_are_seen_through_macros() {
    let globals = "#define OUT(at, name) layout(location = at) out uvec4 name
        OUT(1 + 1, id); uniform float gain[2] = float[](1.0, 2.0); uniform Light { vec3 hue; } light;";
    let sample = Sample::new(ShaderStage::Fragment, globals, "id.x = 1u;");
    let (facts, id) = (sample.facts(), sample.global("id"));
    assert_eq!((&*id.type_name(), id.layout_value("location"), id.is_written()), ("uvec4", Some(2), true));
    assert_eq!(facts.uniforms().map(|it| (it.name(), it.has_initializer())).collect::<Vec<_>>(), [("gain", true)]);
    assert_eq!(facts.block("Light").unwrap().instance_name(), Some("light"));
    assert_eq!(["id", "gain", "Light"].map(|name| sample.text_at(facts.declaration(name))), ["id", "gain", "Light"]);
    assert!(facts.declares_member("hue") && facts.declares_type("Light") && !facts.declares_type("light"));
}

#[test]
fn a_comment_a_local_or_a_member_is_no_use() {
    let uses = |body: &str| {
        Sample::new(ShaderStage::Vertex, "uniform float u; struct S { float u; } s;", body).facts().uses("u")
    };
    tells(uses, &["s.u = u;"], &["/* u */", "float u = 1.0; u++;", "s.u = 1.0;"]);
}

#[test]
fn layouts_and_subroutines_are_found() {
    let globals = "layout(points) in; layout(points, max_vertices = 1) out;
        subroutine float Kind(); subroutine(Kind) float one() { return 1.0; } subroutine uniform Kind kind;";
    let sample = Sample::new(ShaderStage::Geometry, globals, "gl_Position = vec4(kind()); EmitVertex();");
    let facts = sample.facts();
    assert_eq!(sample.text_at(facts.layout_item("max_vertices")), "max_vertices");
    assert!(facts.has_subroutines() && sample.global("kind").has_qualifier("subroutine") && facts.uses("EmitVertex"));
}

#[test]
fn an_index_names_its_built_in_variable() {
    let body = "gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position + gl_in[2].gl_Position;";
    let sample = Sample::new(ShaderStage::TessControl, "layout(vertices = 4) out;", body);
    let found: Vec<_> = sample.global("gl_in").indexings().flatten().map(|it| (it.built_in, it.highest)).collect();
    assert_eq!(found, [(Some("gl_InvocationID"), None), (None, Some(2))]);
    assert!(sample.global("gl_in").is_input() && sample.global("gl_in").is_array());
}

#[test]
fn any_input_but_a_plain_uniform_may_change_the_colour() {
    let globals = "uniform vec4 tint; uniform sampler2D s; uniform B { vec4 b; }; in vec4 hue; out vec4 c;";
    let is_plain = |body: &str| Sample::new(ShaderStage::Fragment, globals, body).facts().reads_only_plain_uniforms();
    tells(is_plain, &["c = tint;"], &["c = hue;", "c = b;", "c = gl_FragCoord;", "c = texture(s, vec2(0));"]);
}
