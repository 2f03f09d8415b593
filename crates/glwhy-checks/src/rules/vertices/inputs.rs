//! What the vertex shader expects of its inputs.

use crate::rules::prelude::*;
use crate::state::Attribute;
use glwhy_glsl::ShaderStage;

/// The shader's name for an input, in lower case.
pub(super) fn lower_name(attribute: &Attribute) -> String {
    let name = attribute.fixed.map(|array| array.built_in).or(attribute.input.as_ref().map(|input| &*input.name));
    name.unwrap_or_default().to_lowercase()
}

/// Goes by the input's name.
pub(super) fn is_position(attribute: &Attribute) -> bool {
    let name = lower_name(attribute);
    let is_secondary = ["inst", "morph", "target", "prev", "next", "offset", "tex"].iter().any(|it| name.contains(it));
    !is_secondary && (name.contains("pos") || name.ends_with("vertex") || name.ends_with("vert"))
}

/// Whether the vertex shader's text may hold one of these words. True also where its source is unknown.
pub(super) fn may_mention(draw: &Draw, words: &[&str]) -> bool {
    let Some(program) = draw.program() else { return draw.attributes().iter().any(|it| it.fixed.is_none()) };
    let mut sources = program.shaders().iter().filter(|shader| shader.source.stage() == Some(ShaderStage::Vertex));
    program.shaders().is_empty() || sources.any(|shader| words.iter().any(|word| shader.source.text().contains(word)))
}

/// Whether any batch has more than one vertex, so that what varies between vertices matters.
pub(super) fn has_several_vertices(draw: &Draw) -> bool {
    draw.decoded().is_some_and(|decoded| decoded.live_batches().any(|batch| batch.count > 1))
}

/// The generic inputs that have neither an array nor a value of the program's choosing.
pub(super) fn unfed<'d>(draw: &'d Draw) -> impl Iterator<Item = &'d Attribute> {
    let attributes = if draw.is_live() { draw.attributes() } else { &[] };
    attributes.iter().filter(|it| !it.enabled && it.fixed.is_none()).filter(|attribute| {
        let value = draw.ask(Func::GetVertexAttribfv, &[attribute.index, GL_CURRENT_VERTEX_ATTRIB]);
        let was_set = draw.history.set(Setting::ConstantAttribute(attribute.index)).is_some()
            || value.is_some_and(|value| value.floats() != [0.0, 0.0, 0.0, 1.0]);
        // Drivers let the fixed-function arrays stand in for generic ones.
        let is_aliased = draw.driver.has(Func::VertexPointer) && draw.is_enabled(GL_VERTEX_ARRAY);
        !was_set && !is_aliased
    })
}

/// Whether all vertices fall on one point without this input's array.
pub(super) fn is_vital(draw: &Draw, attribute: &Attribute) -> bool {
    let enabled = || draw.attributes().iter().filter(|it| it.enabled);
    let is_sole_source = enabled().next().is_none() || (is_position(attribute) && !enabled().any(is_position));
    is_sole_source && has_several_vertices(draw) && !may_mention(draw, &["gl_VertexID", "gl_InstanceID"])
}

/// The enabled arrays at locations that the shader does not read.
pub(super) fn unread_arrays(draw: &Draw) -> Vec<Attribute> {
    let is_read = |index| draw.attributes().iter().any(|it| it.fixed.is_none() && it.index == index);
    draw.enabled_attributes().into_iter().filter(|array| !is_read(array.index)).collect()
}

/// Whether the program asked for an input's location, or chose it, through a call.
pub(super) fn knows_location(draw: &Draw, attribute: &Attribute) -> bool {
    let history = draw.program().and_then(|program| program.history()?.program.as_ref());
    let Some((history, input)) = history.zip(attribute.input.as_ref()) else { return false };
    let mut lookups = history.lookups(Family::GetAttribLocation).chain(history.lookups(Family::BindAttribLocation));
    lookups.any(|lookup| lookup.name.split('[').next() == input.name.split('[').next())
}

/// Quotes the declaration of the input that reads an attribute.
pub(super) fn quote_input(diagnosis: Diagnosis, draw: &Draw, attribute: &Attribute, message: &str) -> Diagnosis {
    let quoted = || {
        let shader = draw.program()?.shader(ShaderStage::Vertex)?;
        let name = attribute.input.as_ref()?.name.split('[').next()?;
        let span = shader.source.scan().variable(name)?.name.span();
        Some((shader.source.quote(&shader.label, span, message), &shader.source))
    };
    quoted().into_iter().fold(diagnosis, |diagnosis, (line, source)| diagnosis.quote(line, source))
}

/// The columns of each matrix input.
pub(super) fn matrices<'d>(draw: &'d Draw) -> impl Iterator<Item = &'d [Attribute]> {
    let inputs = draw.attributes().chunk_by(|a, b| a.input == b.input);
    inputs.filter(|slots| slots.len() > 1 && slots[0].input_type().is_some_and(|it| it.columns as usize == slots.len()))
}
