//! What a fragment shader writes. The copy keeps these in plain variables, and shows one at a time.

use crate::flow::{Shader, Use};
use crate::rewrite::{MOST_BUFFERS, is_colour, name_in_copy, reads_target};
use crate::tree::{ExprKind, Type, VariableId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OutputKind {
    /// As `glGetFragDataLocation` takes it, with the location that the text gives it.
    Named(String, Option<u32>),
    /// `gl_FragColor` or an element of `gl_FragData`.
    Buffer(u32),
    /// What `imageStore` is given.
    Images,
    /// With whether the shader writes it.
    Depth(bool),
}

#[derive(Clone, Debug)]
pub struct Output {
    pub kind: OutputKind,
    /// The channels that it has, and those that some code writes.
    pub channels: [bool; 4],
    pub written: [bool; 4],
    /// Gives it as a `vec4` in the copy.
    pub(super) value: String,
}

pub fn of(shader: Option<&Shader>) -> Result<Vec<Output>, &'static str> {
    let mut outputs = Vec::new();
    let depth = shader.and_then(|it| {
        ["gl_FragDepth", "gl_FragDepthEXT"]
            .into_iter()
            .find(|&name| it.global(name).is_some_and(|depth| it.is_written(depth)))
    });
    if let Some(shader) = shader {
        if reads_target(shader) {
            return Err("the fragment shader reads its target");
        }
        let colours = shader.variable_ids().filter(|&it| is_colour(shader, it));
        outputs.extend(colours.flat_map(|variable| elements(shader, variable)));
        if super::sites::follows_images(shader) {
            let (kind, value) = (OutputKind::Images, "glwhy_images".to_owned());
            outputs.push(Output { kind, channels: [true; 4], written: [true; 4], value });
        }
    }
    let (value, channels) = (format!("vec4({})", depth.unwrap_or("gl_FragCoord.z")), [true, false, false, false]);
    outputs.push(Output { kind: OutputKind::Depth(depth.is_some()), channels, written: channels, value });
    Ok(outputs)
}

fn elements(shader: &Shader, variable: VariableId) -> Vec<Output> {
    let (declared, name) = (&shader[variable], name_in_copy(shader, variable));
    let Some(shape) = declared.ty.innermost().shape() else { return Vec::new() };
    let indices: Vec<_> = match declared.ty {
        Type::Array(_, length) => (0..length.unwrap_or(MOST_BUFFERS).min(MOST_BUFFERS)).map(Some).collect(),
        _ => vec![None],
    };
    let channels = std::array::from_fn(|at| at < shape.rows.into());
    let element = |index: Option<u32>| {
        let subscript = index.map_or_else(String::new, |index| format!("[{index}]"));
        let is_meant = |it: &&Use| match (index, shader.parent(it.name).map(|it| &shader[it].kind)) {
            (Some(own), Some(&ExprKind::Index { index, .. })) => shader[index].value.is_none_or(|it| it == own.into()),
            _ => true,
        };
        let writes = shader.uses(variable).iter().filter(|it| it.writes).filter(is_meant);
        let covers = |it: &Use, channel: usize| match &shader[it.whole].kind {
            ExprKind::Swizzle(_, picked) => picked.contains(&(channel as u8)),
            _ => channels[channel],
        };
        let written: [bool; 4] = std::array::from_fn(|channel| writes.clone().any(|it| covers(it, channel)));
        let location = declared.qualifiers.layout_value("location").map(|it| it as u32 + index.unwrap_or(0));
        let kind = match declared.is_built_in() {
            true => OutputKind::Buffer(index.unwrap_or(0)),
            false => OutputKind::Named(format!("{name}{subscript}"), location),
        };
        let value = format!("vec4({name}{subscript}{})", ", 1.0".repeat(4 - usize::from(shape.rows)));
        written.contains(&true).then_some(Output { kind, channels, written, value })
    };
    indices.into_iter().filter_map(element).collect()
}
