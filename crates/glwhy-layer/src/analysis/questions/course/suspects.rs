//! The inputs of a draw that bear on the stage which blocked it.

use crate::replay::kept::{Event, KeptDraw, KeptFrame};
use glwhy_checks::state::root_name;
use glwhy_glsl::ShaderStage;
use glwhy_report::capture::{Age, Input, InputKind};

/// Words in the name of a stage, and in the names of the state that it goes by.
const STATE: [(&str, &[&str]); 9] = [
    ("positions", &["viewport", "clip"]),
    ("culling", &["face"]),
    ("scissor", &["scissor"]),
    ("rasteriser", &["rasterizer"]),
    ("alpha", &["alpha_test", "the alpha"]),
    ("coverage", &["coverage", "sample_mask", "stipple"]),
    ("test", &["depth", "stencil"]),
    ("writes", &[" mask"]),
    ("target", &["blend", "logic"]),
];

/// Whether the vertex stage may make the position from this input.
fn places(draw: &KeptDraw, input: &Input) -> bool {
    let Some(shader) = draw.shader(ShaderStage::Vertex) else {
        return input.name.contains("matrix") && !input.name.contains("texture");
    };
    let Some(facts) = shader.linked.facts() else { return false };
    let moves = |name: &str| facts.global(root_name(name)).is_some_and(|it| it.may_move_position());
    let Some(member) = input.part.strip_prefix('.').map(root_name) else {
        return ["", "current value"].contains(&&*input.part) && moves(&input.name);
    };
    // The facts know an instance of a block only as a whole, so a member must also be named beside its declaration.
    let is_used = || {
        let lines = shader.source.code_lines();
        let words = lines.iter().flat_map(|it| it.code.split(|it: char| !it.is_alphanumeric() && it != '_'));
        words.filter(|&it| it == member).count() > 1
    };
    let instance = facts.block(root_name(&input.name)).and_then(|it| it.instance_name());
    instance.map_or_else(|| moves(member), |it| moves(it) && is_used())
}

pub fn of(frame: &KeptFrame, event: &Event, draw: &KeptDraw, stage: &str) -> Vec<usize> {
    let words = STATE.iter().find(|it| stage.contains(it.0)).map_or(&[][..], |it| it.1);
    let is_suspect = |input: &Input| match input.kind {
        InputKind::State => input.age != Age::Unset && words.iter().any(|it| input.name.to_lowercase().contains(it)),
        InputKind::Indices => stage == "culling" && input.part.is_empty(),
        InputKind::Argument => stage == "vertices" && !input.is_means,
        InputKind::Uniform | InputKind::Block | InputKind::Attribute => {
            ["positions", "culling"].contains(&stage) && places(draw, input)
        }
        _ => false,
    };
    let mut suspects: Vec<_> = event.inputs.iter().copied().filter(|&it| is_suspect(&frame.inputs[it].input)).collect();
    // The order of the vertices decides which side is seen, and their matrices where they are.
    let first = if stage == "culling" {
        [InputKind::State, InputKind::Indices]
    } else {
        [InputKind::Uniform, InputKind::Block]
    };
    suspects.sort_by_key(|&it| !first.contains(&frame.inputs[it].input.kind));
    suspects
}
