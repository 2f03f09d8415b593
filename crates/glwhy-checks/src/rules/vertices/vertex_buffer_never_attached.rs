use super::layout::neighbours;
use crate::history::Object;
use crate::rules::prelude::*;
use crate::rules::textures::samplers::previous_draw;
use crate::state::Buffer;

rule! {
    /// A vertex buffer was filled, but the attributes read another one.
    ///
    /// An attribute reads the buffer that was bound to `GL_ARRAY_BUFFER` when `glVertexAttribPointer` was called.
    /// Binding another buffer afterwards changes nothing.
    ///
    /// ## Fix
    /// Bind each attribute's buffer just before describing the attribute. To switch meshes, describe the attributes again,
    /// or give each mesh its own vertex array.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  GLuint other = buffer(GL_ARRAY_BUFFER, 24, (float[]){-1, 1, 0, -1, 1, 1});
    ///  EACH_FRAME {
    ///      glBindBuffer(GL_ARRAY_BUFFER, other);
    /// +    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    ///  }
    /// ```
    /// > buffer 2 is bound for this draw, but attribute 0 (`position`) still reads buffer 1
    ///
    /// ```diff core33
    ///  const char *SHIFTED = "#version 330 core\n"
    ///      "layout(location = 0) in vec2 position; layout(location = 1) in vec2 shift;\n"
    ///      "void main() { gl_Position = vec4(position + shift, 0, 1); }";
    ///
    ///  use(SHIFTED, FRAGMENT);
    ///  vertex_array();
    ///  buffer(GL_ARRAY_BUFFER, 24, (float[]){-1, -1, 1, -1, 0, 1});
    /// +glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    ///  buffer(GL_ARRAY_BUFFER, 24, (float[]){0, 0, 0.4, 0, 0, 0.4});
    /// -glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    ///  glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    ///  glEnableVertexAttribArray(0);
    ///  glEnableVertexAttribArray(1);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > both read the start of buffer 2, and no attribute reads buffer 1
    "vertex-buffer-never-attached": Warning,
    OnDraw(check),
}

/// What history holds of a buffer that was only ever filled for `GL_ARRAY_BUFFER`.
const FILLING: [Family; 4] = [Family::BindBuffer, Family::BufferData, Family::BufferSubData, Family::BufferStorage];

fn is_unattached(object: &Object) -> bool {
    let only_filled = || object.parts.keys().all(|part| matches!(part, Part::Call(family) if FILLING.contains(family)));
    object.target == GL_ARRAY_BUFFER && object.deleted.is_none() && object.filled.is_some() && only_filled()
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let diagnosis = draw.history.is_complete.then(|| bound_too_late(draw).or_else(|| bound_too_early(draw)))??;
    let help = "bind each attribute's own buffer to GL_ARRAY_BUFFER, and then call glVertexAttribPointer for it";
    Some(diagnosis.about(draw.input_subject()).help(help).provisional())
}

fn bound_too_late(draw: &Draw) -> Option<Diagnosis> {
    let bind = draw.history.set(Setting::Buffer(GL_ARRAY_BUFFER)).filter(|bind| bind.frame == draw.history.frame)?;
    let buffer = draw.buffer(bind.call().uint(Arg::Buffer)?)?;
    let object = buffer.history().filter(|object| is_unattached(object))?;
    // A bind that was followed by an upload, or by a use of another kind, had that purpose.
    let others = [Family::BindVertexArray, Family::TexBuffer, Family::BindBufferBase, Family::BindBufferRange];
    if draw.history.last_of(&others).into_iter().chain(previous_draw(draw)).any(|past| past.is_after(bind)) {
        return None;
    }
    if object.parts.values().chain(&object.filled).any(|past| past.is_after(bind)) {
        return None;
    }
    let fetch = draw.fetches().first().filter(|_| draw.fetches().iter().all(|it| it.buffer.name != buffer.name))?;
    let (attribute, read) = (&fetch.attribute, fetch.buffer);
    let diagnosis = Diagnosis::new(format!("{buffer} is bound for this draw, but {attribute} still reads {read}"))
        .note(format!("glVertexAttribPointer was never called while {buffer} was bound to GL_ARRAY_BUFFER"));
    Some(
        diagnosis
            .tried(Trial::of_attribute(attribute))
            .related(bind, "bound here")
            .related(draw.sourced_by(attribute), format!("described here, with {read} bound")),
    )
}

fn bound_too_early(draw: &Draw) -> Option<Diagnosis> {
    let (fetch, twin) = draw.fetches().iter().find_map(|fetch| {
        let is_twin = |other: &&crate::state::Attribute| other.offset == 0 && fetch.attribute.offset == 0;
        Some((fetch, neighbours(draw, fetch).find(is_twin)?))
    })?;
    // Key frames are chosen anew in each frame, and may be the same one.
    if draw.sourced_by(twin).is_some_and(|past| past.frame > 1 && past.frame == draw.history.frame) {
        return None;
    }
    let (attribute, read, used) = (&fetch.attribute, fetch.buffer, draw.vertices_used()?);
    let fits = |size| [attribute, twin].iter().any(|it| size == used.saturating_mul(it.stride));
    let buffers = draw.objects.visible(draw.history.context).filter(|(kind, ..)| *kind == ObjectKind::Buffer);
    let unattached = buffers.filter(|(.., object)| is_unattached(object)).filter_map(|(_, name, _)| draw.buffer(name));
    let size_of = |buffer: &Buffer| buffer.allocated()?.call().int(Arg::Size).and_then(|size| u64::try_from(size).ok());
    let buffer =
        unattached.filter(|it| it.name != read.name && size_of(it).is_some_and(fits)).min_by_key(|it| it.name)?;
    let message = format!("{attribute} and {twin} both read the start of {read}, and no attribute reads {buffer}");
    let described = format!("described here, while {read} was bound to GL_ARRAY_BUFFER");
    let diagnosis = Diagnosis::new(message)
        .related(draw.sourced_by(attribute), &described)
        .related(draw.sourced_by(twin), described);
    // Positions may serve as texture coordinates or normals too, from a buffer that was bound for them.
    let (filled, source) = (read.history()?.filled.as_ref()?, draw.sourced_by(attribute)?);
    let bind = draw.history.set(Setting::Buffer(GL_ARRAY_BUFFER))?;
    let is_left_bound = filled.is_after(buffer.allocated()?) && (filled.is_after(bind) || bind.is_after(source));
    let is_mistake = is_left_bound || attribute.stride != twin.stride;
    let diagnosis = diagnosis.related(buffer.allocated(), format!("{buffer} was filled here"));
    Some(if is_mistake { diagnosis.tried(Trial::of_attribute(attribute)) } else { diagnosis.severity(Severity::Note) })
}
