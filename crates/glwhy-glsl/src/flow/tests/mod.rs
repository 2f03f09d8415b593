mod assignment;
mod certainty;
mod dependence;
mod loops;

use super::Shader;
use crate::tree::{ExprId, VariableId};
use crate::{ShaderStage, Source};

/// A fragment shader with the output `o` and some uniforms. `code` is the body of `main`, unless it has its own.
fn fragment(code: &str) -> Source {
    let code = if code.contains("main") { code.into() } else { format!("void main() {{ {code} }}") };
    let head = "#version 450\nuniform float a, b, c, d; uniform int n; uniform bool p, q; out vec4 o;\n";
    Source::from_text(ShaderStage::Fragment, &format!("{head}{code}"))
}

fn understood(source: &Source) -> &Shader {
    source.shader().unwrap_or_else(|| panic!("{:?} in {}", source.why_not_understood(), source.text()))
}

fn variable(shader: &Shader, name: &str) -> VariableId {
    shader.variable_ids().find(|&id| &*shader[id].name == name).unwrap()
}

fn last_use(shader: &Shader, name: &str) -> ExprId {
    shader.uses(variable(shader, name)).last().unwrap().name
}
