//! What the vertex shader expects of its inputs.

use crate::rules::prelude::*;
use crate::state::{Attribute, root_name};
use glwhy_glsl::ShaderStage;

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
    let places = |other: &Attribute| other.divisor == 0 && draw.is_position(other);
    let is_sole_source = enabled().next().is_none() || (draw.is_position(attribute) && !enabled().any(places));
    is_sole_source && has_several_vertices(draw) && !draw.vertex_stage_may_use(&["gl_VertexID", "gl_InstanceID"])
}

/// The names under which a shader can tell instances apart.
pub(super) const INSTANCE_IDS: &[&str] = &["gl_InstanceID", "gl_InstanceIDARB", "gl_InstanceIDEXT", "gl_InstanceIDNV"];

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
    let Some((shader, input)) = draw.stage(ShaderStage::Vertex).zip(attribute.input.as_ref()) else { return diagnosis };
    diagnosis.quote(shader, shader.facts().and_then(|facts| facts.declaration(root_name(&input.name))), message)
}

/// Quotes the input that the vertex shader declares at a location and never uses, if it has one.
pub(super) fn quote_declaration(diagnosis: Diagnosis, draw: &Draw, location: u32) -> Diagnosis {
    let Some(shader) = draw.stage(ShaderStage::Vertex) else { return diagnosis };
    let mut inputs = shader.facts().into_iter().flat_map(|facts| facts.inputs());
    let unused = inputs.find(|it| !it.is_used() && it.layout_value("location") == Some(location.into()));
    diagnosis.quote(shader, unused.and_then(|it| it.place()), "declared here, and never used")
}

/// The columns of each matrix input.
pub(super) fn matrices<'d>(draw: &'d Draw) -> impl Iterator<Item = &'d [Attribute]> {
    let inputs = draw.attributes().chunk_by(|a, b| a.input == b.input);
    inputs.filter(|slots| slots.len() > 1 && slots[0].input_type().is_some_and(|it| it.columns as usize == slots.len()))
}
