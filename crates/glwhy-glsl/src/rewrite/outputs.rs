//! A copy reports through its colour, so the shader's own outputs become plain variables.

use super::Edits;
use crate::flow::Shader;
use crate::tree::{Storage, Variable, VariableId};

/// No driver has more draw buffers.
pub const MOST_BUFFERS: u32 = 8;

/// What the copy calls a variable.
pub fn name_in_copy(shader: &Shader, variable: VariableId) -> &str {
    match &*shader[variable].name {
        "gl_FragColor" => "glwhy_FragColor",
        "gl_FragData" => "glwhy_FragData",
        name => name,
    }
}

pub fn is_colour(shader: &Shader, variable: VariableId) -> bool {
    let declared = &shader[variable];
    declared.storage == Storage::Output
        && (!declared.is_built_in() || name_in_copy(shader, variable) != &*declared.name)
}

/// Whether it fetches from the framebuffer, which a copy cannot do for it.
pub fn reads_target(shader: &Shader) -> bool {
    let reads = |it: &Variable| {
        it.name.starts_with("gl_LastFrag") || (it.storage == Storage::Output && it.qualifiers.has("inout"))
    };
    shader.variables.iter().any(reads)
}

/// Makes plain variables of the colour outputs, and gives the declarations that go before the code.
pub fn keep_outputs(shader: &Shader, edits: &mut Edits) -> String {
    for variable in shader.variable_ids().filter(|&it| is_colour(shader, it)) {
        shader[variable].qualifiers.tokens.clone().for_each(|token| edits.replace(token, ""));
        let name = name_in_copy(shader, variable);
        shader.uses(variable).iter().for_each(|it| edits.replace(shader[it.name].tokens.start, name));
    }
    format!("vec4 glwhy_FragColor, glwhy_FragData[{MOST_BUFFERS}];\n")
}
