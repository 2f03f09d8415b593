use super::*;
use crate::{ShaderStage, Source};
use std::sync::Arc;

fn plan(functions: &str, body: &str) -> Plan {
    let head = "#version 450\nuniform float u, w[4]; uniform int n; uniform sampler2D s; in vec2 uv; flat in int id; out vec4 c;";
    let text = format!("{head}\n{functions}\nvoid main() {{ c = vec4(0);\n{body} }}");
    Plan::new(vec![Arc::new(Source::from_text(ShaderStage::Fragment, &text))], Platform::default(), false).unwrap()
}

fn faults(body: &str) -> Vec<Fault> {
    let plan = plan("float positive(float x) { return max(x, 0.001); } float root(float x) { return sqrt(x); }", body);
    plan.sites.iter().map(|it| it.fault).filter(|&it| it != Fault::Output).collect()
}

#[test]
fn what_the_text_proves_safe_has_no_site() {
    for body in [
        "c.x = sqrt(abs(u)) + sqrt(dot(uv, uv)) + pow(max(u, 0.0), 32.0) + root(u * u);",
        "float d = 1.0 + u * u; c.x = u / d + log(positive(u)) + u / 2.0 + exp(-abs(u));",
        "c.x = acos(clamp(u, -1.0, 1.0)) + smoothstep(0.2, 0.8, u) + clamp(u, 0.0, 1.0 + fract(u));",
        "c.xyz = normalize(vec3(uv, 1.0));",
        "for (int i = 0; i < 3; i++) c.x += w[i + 1] + w[n & 3] + w[clamp(n, 0, 3)];",
        "float unused = sqrt(u); if (false) c.x = sqrt(u);",
        "if (u > 0.0 && id == 1) c = texture(s, uv) + dFdx(uv.x); if (uv.x > 0.5) c += textureLod(s, uv, 0.0);",
    ] {
        assert_eq!(faults(body), [], "{body}");
    }
}

#[test]
fn what_it_does_not_prove_has_one() {
    let cases: [(_, &[Fault]); 8] = [
        ("c.x = root(u * u) + root(u);", &[Fault::Negative]),
        ("float d = 1.0; d -= u; c.x = 1.0 / d;", &[Fault::InfiniteQuotient]),
        ("c.x = pow(max(u, 0.0), u);", &[Fault::Power]),
        ("c.x = acos(cos(u));", &[Fault::OutsideDomain]),
        ("for (int i = 0; i <= n; i++) c.x += w[i];", &[Fault::Index]),
        ("c.x = w[n % 4];", &[Fault::Index]),
        ("c.x = 1.0 / float(int(positive(u)));", &[Fault::InfiniteQuotient]),
        ("if (uv.x > 0.5) return; c = texture(s, uv);", &[Fault::Lookup]),
    ];
    cases.into_iter().for_each(|(body, wanted)| assert_eq!(faults(body), wanted, "{body}"));
}

#[test]
fn a_vertex_output_counts_only_if_it_is_read_or_captured() {
    let vertex = "#version 330\nin vec3 a; out vec3 n; void main() { n = normalize(a); gl_Position = vec4(a, 1); }";
    let is_risky = |colour: &str, is_captured| {
        let fragment = format!("#version 330\nin vec3 n; out vec3 c; void main() {{ c = {colour}; }}");
        let sources = [(ShaderStage::Vertex, vertex), (ShaderStage::Fragment, &fragment)];
        let sources = sources.map(|(stage, text)| Arc::new(Source::from_text(stage, text)));
        Plan::new(sources.into(), Platform::default(), is_captured).unwrap().has_operations()
    };
    assert_eq!([is_risky("n", false), is_risky("vec3(1)", true), is_risky("vec3(1)", false)], [true, true, false]);
}

#[test]
fn an_operand_is_followed_to_its_own_inputs() {
    let functions = "struct Lamp { float a, b; }; uniform Lamp lamps[2]; float twice(float x) { return 2.0 * x; }
                     float of(Lamp lamp) { return sqrt(twice(lamp.b)); }";
    let plan = plan(functions, "c.x = of(lamps[1]) + twice(u);");
    let inputs = plan.describe(&plan.sites[0]).unwrap().inputs;
    let names = ["lamps[1].b", "lamps[1].a", "lamps[0].b", "u"];
    assert_eq!(names.map(|name| inputs.iter().any(|it| it.covers(name))), [true, false, false, false]);
}

#[test]
fn an_operand_within_a_macro_is_spelt_out() {
    let plan = plan("#define ROOT(x) sqrt(1.0 - (x).y)\n", "c.x = ROOT(uv);");
    let description = plan.describe(&plan.sites[0]).unwrap();
    assert_eq!((description.text.as_str(), &description.operands[..]), ("ROOT(uv)", &["1.0 - (uv).y".to_owned()][..]));
}
