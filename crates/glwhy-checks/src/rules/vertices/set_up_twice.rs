use super::calls::array_title;
use super::layout::overrun;
use crate::history::{Object, Redone};
use crate::rules::prelude::*;
use crate::state::{Attribute, Buffer, Fetch};

rule! {
    /// A buffer or a vertex array was set up twice, and the second time undid what a draw needs.
    ///
    /// `glBufferData` and `glVertexAttribPointer` act on whatever is bound, and `glGen*` does not bind. If the bind
    /// for a second mesh is missing, or names the first mesh's object, the second mesh takes the place of the first.
    /// It is an error where the draw then reads past the end of a buffer, and otherwise a warning.
    ///
    /// ## Fix
    /// Bind each buffer before filling it, and each vertex array before describing its attributes.
    ///
    /// ## Example
    /// ```diff core33
    ///  float square[] = {0, 0, 1, 0, 0, 1, 1, 1}, arrow[] = {-1, -1, 0, -1, -1, 0};
    ///  use_plain();
    ///  GLuint buffers[2];
    ///  glGenBuffers(2, buffers);
    ///  vertex_array();
    ///  glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    ///  glBufferData(GL_ARRAY_BUFFER, sizeof square, square, GL_STATIC_DRAW);
    ///  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    ///  glEnableVertexAttribArray(0);
    /// +glBindBuffer(GL_ARRAY_BUFFER, buffers[1]);
    ///  glBufferData(GL_ARRAY_BUFFER, sizeof arrow, arrow, GL_STATIC_DRAW);
    ///  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    /// ```
    /// > glBufferData went to buffer 1 and replaced its earlier data, while buffer 2 was never bound
    ///
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  GLuint second;
    ///  glGenVertexArrays(1, &second);
    /// +glBindVertexArray(second);
    ///  buffer(GL_ARRAY_BUFFER, 24, (float[]){-1, -1, 0, -1, -1, 0});
    ///  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    ///  glEnableVertexAttribArray(0);
    ///  glBindVertexArray(second);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > vertex array 2 has no attributes, because glVertexAttribPointer went to vertex array 1
    "set-up-twice": Error,
    OnDraw(|draw| draw.is_live().then(|| missed_array(draw).or_else(|| replaced(draw)))?),
}

/// A buffer that the draw reads.
struct Read<'a> {
    buffer: Buffer<'a>,
    size: u64,
    /// The offset just past the last byte that is read.
    needed: u64,
    /// The call that gave it to the vertex array.
    attached: Option<&'a Past>,
}

fn missed_array(draw: &Draw) -> Option<Diagnosis> {
    // An indexed draw with no element buffer fails, or crashes, and has a rule of its own.
    let lacks_indices = draw.decoded()?.indices.is_some_and(|source| source.buffer == 0);
    let is_fed = |it: &Attribute| it.enabled || draw.history.set(Setting::ConstantAttribute(it.index)).is_some();
    if lacks_indices || draw.attributes().is_empty() || draw.attributes().iter().any(is_fed) {
        return None;
    }
    let misdirected = draw.missed_by(ObjectKind::VertexArray, draw.vertex_array())?;
    let message = format!("{} has no attributes, because {}", array_title(draw), misdirected.what_it_did());
    Some(misdirected.blame(Diagnosis::new(message)).about(draw.input_subject()).severity(Severity::Warning).certain())
}

fn redone<'a>(buffer: &Buffer<'a>) -> Option<&'a Redone> {
    buffer.history()?.redone.as_deref()
}

fn reads<'a>(draw: &Draw<'a>) -> Vec<Read<'a>> {
    let batches = || draw.decoded().into_iter().flat_map(|it| it.live_batches());
    let of_array = |fetch: &Fetch<'a>| {
        let elements = match u64::from(fetch.attribute.divisor) {
            0 => draw.vertices_used(),
            divisor => batches().map(|batch| batch.base_instance + batch.instances.div_ceil(divisor)).max(),
        };
        let needed = fetch.attribute.end_of(elements?.checked_sub(1)?);
        Some(Read { buffer: fetch.buffer, size: fetch.size, needed, attached: draw.sourced_by(&fetch.attribute) })
    };
    let of_indices = || {
        let source = draw.decoded()?.indices?;
        let buffer = draw.element_buffer(source)?;
        let needed = batches().map(|batch| batch.index_offset.saturating_add(batch.count * source.bytes())).max()?;
        let attached = draw.vertex_array_history()?.part(Part::ElementBuffer);
        Some(Read { buffer, size: buffer.size().filter(|&size| size > 0)?, needed, attached })
    };
    of_indices().into_iter().chain(draw.fetches().iter().filter_map(of_array)).collect()
}

fn replaced(draw: &Draw) -> Option<Diagnosis> {
    let reads = reads(draw);
    let short = reads.iter().find(|read| read.needed > read.size);
    reads.iter().find_map(|read| replaced_data(draw, read, short)).or_else(|| replaced_layout(draw, short?))
}

/// `short` is a buffer that the draw reads past the end of.
fn replaced_data(draw: &Draw, read: &Read, short: Option<&Read>) -> Option<Diagnosis> {
    let redone = redone(&read.buffer)?;
    let held_enough = redone.earlier.call().int(Arg::Size)? as u64 >= read.needed;
    let is_cut_short = read.needed > read.size && held_enough;
    let is_shared = held_enough && serves_two_meshes(draw, read, redone);
    if !is_cut_short && !is_shared {
        return None;
    }
    let misdirected = draw.set_up_twice(ObjectKind::Buffer, read.buffer.name)?;
    let missed = misdirected.what_was_missed();
    // With no other buffer in sight, it takes every other sign to tell this from an update.
    if missed.is_none() && (redone.is_after_draw || !is_cut_short || !is_shared) {
        return None;
    }
    let cause =
        format!("{}{}", misdirected.what_it_did(), missed.map_or_else(String::new, |it| format!(", while {it}")));
    Some(misdirected.blame(match short {
        Some(short) => cut_short(draw, cause, short),
        None => {
            let meant = misdirected.meant?.0;
            Diagnosis::new(format!("{cause}, so this draw gets the later data"))
                .about(draw.input_subject())
                .severity(Severity::Warning)
                .tried(Trial::writes())
                .until(move |view| view.buffer(meant).is_some_and(|it| it.allocated().is_some()))
        }
    }))
}

/// Whether this draw was given the buffer for its earlier data, and something else was given it for the later.
fn serves_two_meshes(draw: &Draw, read: &Read, Redone { earlier, later, .. }: &Redone) -> bool {
    let last_pointer = read.buffer.history().and_then(|it| it.last(Family::VertexAttribPointer));
    let is_second_attachment = |past: &Past| {
        past.call().uint(Arg::Buffer) == Some(read.buffer.name) && past.is_after(earlier) && later.is_after(past)
    };
    let is_second_element_buffer = || {
        let mut objects = draw.objects.visible(draw.history.context);
        objects.any(|(.., object)| object.part(Part::ElementBuffer).is_some_and(is_second_attachment))
    };
    match read.attached.filter(|attached| later.is_after(attached)) {
        Some(attached) if attached.call().family() == Family::BindBuffer => {
            earlier.is_after(attached) && is_second_element_buffer()
        }
        Some(_) => last_pointer.is_some_and(|pointer| pointer.is_after(later)),
        None => false,
    }
}

fn replaced_layout(draw: &Draw, short: &Read) -> Option<Diagnosis> {
    let redone = draw.vertex_array_history()?.redone.as_deref()?;
    let misdirected = draw.set_up_twice(ObjectKind::VertexArray, draw.vertex_array())?;
    let is_newer = short.buffer.allocated().is_some_and(|it| it.is_after(&redone.earlier));
    // One array was moved to a buffer whose size counts floats, not bytes.
    let is_miscounted = || {
        let stays = |it: &Fetch| it.buffer.name != short.buffer.name;
        (short.needed..short.needed + 64).contains(&(short.size * 4)) && draw.fetches().iter().any(stays)
    };
    // The array was bound anew for the later description, and has stayed bound for this draw.
    let is_for_this_draw = draw.history.set(Setting::VertexArray).is_some_and(|bind| {
        bind.is_after(&redone.earlier) && redone.later.is_after(bind) && redone.later.frame == draw.history.frame
    });
    let may_have_served = |(kind, name, object): (ObjectKind, u32, &Object)| {
        let size = object.allocated.as_ref().and_then(|it| it.call().int(Arg::Size));
        kind == ObjectKind::Buffer && name != short.buffer.name && size.is_some_and(|it| it as u64 >= short.needed / 4)
    };
    if is_for_this_draw || !draw.objects.visible(draw.history.context).any(may_have_served) {
        return None;
    }
    let cause = match misdirected.what_was_missed() {
        Some(missed) => format!("{}, while {missed}", misdirected.what_it_did()),
        None if !redone.is_after_draw && is_newer && !is_miscounted() => misdirected.what_it_did(),
        None => return None,
    };
    Some(misdirected.blame(cut_short(draw, cause, short)))
}

fn cut_short(draw: &Draw, cause: String, Read { buffer, size, needed, .. }: &Read) -> Diagnosis {
    overrun(draw, format!("{cause}, so this draw finds only {size} of the {needed} bytes that it needs in {buffer}"))
}
