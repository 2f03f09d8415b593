//! Plants every single slip of punctuation in correct shaders. The cause that is named must be the slip, or none.

use crate::support::Program;
use glwhy_glsl::{Token, TokenKind, tokenize};
use glwhy_report::{Finding, Report, Severity};

const SHADER: &str = "#version 430 core
struct Light {
    vec3 position;
    float power;
};
layout(std140, binding = 0) uniform Scene
{
    Light lights[4];
}
scene;
in vec3 normal, place;
out vec4 colour;
const float weights[2] = {0.25, 0.75};
float fade(float reach);
void raise(inout float level, float by)
{
    level += by;
}
float fade(float reach) {
    return 1.0 / (1.0 + reach * reach);
}
void main() {
    float level = 0.0;
    for (int i = 0; i < 4; i++) {
        vec3 way = scene.lights[i].position - place;
        if (dot(way, normal) > 0.0 &&
                scene.lights[i].power > 0.0) {
            level += fade(length(way))
                * weights[i % 2]
                + float(i);
        } else {
            continue;
        }
    }
    for (int j = 0; j < 2; ++j)
        raise(level, weights[j]);
    do {
        level *= 0.5;
    } while (level > 1.0);
    if (level < 0.1) discard;
    vec2 pair = vec2(level,
        level > 0.5 ? 1.0 : 0.0);
    colour = vec4(pair, 0.5, 1.0);
}
";

struct Slip {
    token: Token<'static>,
    written: &'static str,
}

fn slips() -> Vec<Slip> {
    let tokens = tokenize(SHADER).into_iter().filter(|token| token.line > 1 && token.kind == TokenKind::Punctuation);
    let for_token = |token: Token<'static>| {
        let others: &[&str] = match token.text {
            "(" => &["((", "["],
            ")" => &["))", "]"],
            "[" => &["("],
            "]" => &[")"],
            "{" => &["{{"],
            "}" => &["}}"],
            "," => &[";", ",,"],
            ";" => &[":"],
            _ => &[],
        };
        [if token.first_on_line { "" } else { " " }]
            .into_iter()
            .chain(others.iter().copied())
            .map(move |written| Slip { token, written })
    };
    tokens.flat_map(for_token).collect()
}

impl Slip {
    fn text(&self) -> String {
        format!("{}{}{}", &SHADER[..self.token.offset], self.written, &SHADER[self.token.end()..])
    }

    fn is_of_a_bracket(&self) -> bool {
        "()[]{}".contains(self.token.text)
    }

    /// Whether the finding names this slip, no cause at all, or the first thing that the slip makes wrong.
    fn fits(&self, finding: &Finding) -> bool {
        let distance = finding.shader[0].line.abs_diff(self.token.line);
        match finding.rule.as_str() {
            "shader-compile-error" => true,
            "shader-missing-semicolon" => self.token.text == ";" && distance == 0,
            "shader-unbalanced-bracket" => {
                let is_brace = "{}".contains(self.token.text);
                let is_same_kind = is_brace == finding.message.contains(['{', '}']);
                // A brace is shown by its partner.
                self.is_of_a_bracket() && is_same_kind && (distance <= 1 || is_brace && self.is_partner(finding))
            }
            // The slip left valid syntax with another meaning.
            _ => !finding.driver_message.as_ref().unwrap().lines().next().unwrap().contains("syntax error"),
        }
    }

    fn is_partner(&self, finding: &Finding) -> bool {
        let indent = |text: &str| text.len() - text.trim_start().len();
        let own = SHADER.lines().nth(self.token.line as usize - 1).unwrap();
        indent(&finding.shader[0].text) == indent(own)
            || own.contains("power > 0.0")
            || finding.shader[0].text.contains("power > 0.0")
    }
}

#[test]
fn no_slip_of_punctuation_is_given_a_wrong_cause() {
    let (folder, slips) = (Program::command(&[]), slips());
    let names: Vec<_> = (0..slips.len()).map(|number| format!("{number}.frag")).collect();
    names.iter().zip(&slips).for_each(|(name, slip)| folder.write(name, slip.text()));
    folder.write("right.frag", SHADER);
    assert_eq!(folder.glwhy(&["shader", "right.frag"]).status, 0);
    let arguments: Vec<_> = ["shader", "--json"].into_iter().chain(names.iter().map(String::as_str)).collect();
    let report: Report = serde_json::from_str(&folder.glwhy(&arguments).stdout).unwrap();

    let (mut wrong, mut unexplained) = (Vec::new(), Vec::new());
    for (name, slip) in names.iter().zip(&slips) {
        let is_first = |it: &&Finding| it.severity == Severity::Error && it.message.starts_with(&format!("{name} "));
        let Some(finding) = report.findings.iter().find(is_first) else { continue };
        let Token { text, line, .. } = slip.token;
        let said =
            format!("{line}: `{}` for `{text}`: {} at {}", slip.written, finding.message, finding.shader[0].line);
        // Only in a `for` header does the text leave open what a gap lacks.
        let is_plain = slip.is_of_a_bracket() || text == ";" && slip.written == " " && ![24, 35].contains(&line);
        if !slip.fits(finding) {
            wrong.push(said);
        } else if is_plain && finding.rule == "shader-compile-error" {
            unexplained.push(said);
        }
    }
    assert!(
        report.findings.len() > 250 && wrong.is_empty() && unexplained.is_empty(),
        "{wrong:#?}\nunexplained: {unexplained:#?}"
    );
}
