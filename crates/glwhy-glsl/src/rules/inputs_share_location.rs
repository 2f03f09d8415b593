use super::prelude::*;
use crate::flow::{Node, Runs, Shader};
use crate::tree::{Storage, Type, VariableId};
use std::ops::Range;

pub(crate) const RULE: RuleInfo = rule_info! {
    /// Two inputs of a vertex shader have the same location, and both are read.
    ///
    /// Desktop OpenGL allows this as long as no path reads both, so the program usually links, and both get the same
    /// attribute's data. A matrix takes one location for each column, and an array one for each element. It is a note where
    /// one of the two may not be read.
    ///
    /// ## Fix
    /// Give each input locations of its own, and use them in `glVertexAttribPointer`.
    ///
    /// ## Example
    /// ```diff core33
    ///  shader(GL_VERTEX_SHADER, "#version 330 core\n"
    ///      "layout(location = 0) in vec3 position;\n"
    /// -    "layout(location = 0) in vec3 normal;\n"
    /// +    "layout(location = 1) in vec3 normal;\n"
    ///      "void main() { gl_Position = vec4(position + 0.1 * normal, 1.0); }\n");
    /// ```
    ///
    /// > the inputs `position` and `normal` both use location 0
    "shader-inputs-share-location": Warning
};

/// An input and the locations that it takes.
type Located = (VariableId, Range<i64>);

/// No driver has more.
const MOST_INPUTS: usize = 64;

pub(crate) fn check(accepted: &Accepted) -> Vec<Explanation> {
    let shader = accepted.shader;
    // Elsewhere the link fails.
    if shader.stage != ShaderStage::Vertex || shader.version.es {
        return Vec::new();
    }
    let located = shader.variable_ids().filter_map(|id| Some((id, locations(shader, id)?)));
    let all: Vec<_> = located.take(MOST_INPUTS).collect();
    let reads =
        |id: VariableId| shader.uses(id).iter().filter(|it| it.reads && shader.may_matter(Node::Value(it.whole)));
    let is_surely_read = |id| {
        reads(id).find(|it| shader.runs(it.name) == Runs::Always).is_some_and(|it| shader.surely_matters(it.whole))
    };
    let free = all.iter().map(|it| it.1.end).max().unwrap_or_default();
    let clashes = all.iter().enumerate().filter_map(|(at, second)| {
        let overlaps = |first: &&(_, Range<i64>)| first.1.start < second.1.end && second.1.start < first.1.end;
        let is_read = |it: &&(VariableId, _)| reads(it.0).next().is_some();
        Some((all[..at].iter().filter(overlaps).find(is_read)?, Some(second).filter(is_read)?))
    });
    // A matrix that runs into several inputs is one mistake.
    let mut clashes: Vec<_> = clashes.collect();
    clashes.dedup_by_key(|(first, _)| first.0);
    let explain = |(first, second): (&Located, &Located)| {
        let line = |(id, range): &Located| {
            let takes = match range.end - range.start {
                1 => format!("location {}", range.start),
                _ => format!("locations {} to {}", range.start, range.end - 1),
            };
            accepted.quote_variable(*id, format!("this `{}` takes {takes}", shader.type_name(&shader[*id].ty)))
        };
        let (one, other, shared) = (&shader[first.0].name, &shader[second.0].name, first.1.start.max(second.1.start));
        Explanation::new(format!(
            "the inputs `{one}` and `{other}` both use location {shared}, so they get the same data"
        ))
        .lines([second, first].into_iter().filter_map(line))
        .help(format!("move `{other}` to a free location, such as {free}"))
        .proven(is_surely_read(first.0) && is_surely_read(second.0))
    };
    first_few(clashes.into_iter().map(explain), |it| !it.harmless)
}

fn locations(shader: &Shader, id: VariableId) -> Option<Range<i64>> {
    let input =
        Some(&shader[id]).filter(|it| it.storage == Storage::Input && !it.qualifiers.has_layout("component"))?;
    let start = input.qualifiers.layout_value("location")?;
    let (mut ty, mut count) = (&input.ty, i64::from(input.ty.innermost().shape()?.columns));
    while let Type::Array(element, length) = ty {
        (ty, count) = (element, count.checked_mul((*length)?.into())?);
    }
    Some(start..start.checked_add(count)?)
}
