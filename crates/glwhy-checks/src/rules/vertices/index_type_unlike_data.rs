use crate::rules::prelude::*;
use crate::state::unpack_indices;

rule! {
    /// The `type` of an indexed draw is not the type of the indices in its buffer.
    ///
    /// If 32-bit indices are read as 16-bit ones, every second index is 0 and the triangles collapse. The other way round,
    /// two indices merge into a huge one.
    ///
    /// ## Fix
    /// Pass the type of the array that filled the buffer.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  buffer(GL_ELEMENT_ARRAY_BUFFER, 12, (GLuint[]){0, 1, 2});
    /// -glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, NULL);
    /// +glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL);
    /// ```
    /// > the draw reads its indices as GL_UNSIGNED_SHORT, but buffer 2 seems to hold 32-bit indices (GL_UNSIGNED_INT)
    ///
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  buffer(GL_ELEMENT_ARRAY_BUFFER, 6, (GLushort[]){0, 1, 2});
    /// -glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL);
    /// +glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, NULL);
    /// ```
    /// > seems to hold 16-bit indices (GL_UNSIGNED_SHORT)
    ///
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    /// -buffer(GL_ELEMENT_ARRAY_BUFFER, 12, (float[]){0, 1, 2});
    /// +buffer(GL_ELEMENT_ARRAY_BUFFER, 12, (GLuint[]){0, 1, 2});
    ///  glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL);
    /// ```
    /// > seems to hold floats
    "index-type-unlike-data": Warning,
    OnDraw(check),
}

/// How many indices are looked at.
const SAMPLE: u64 = 48;

fn check(draw: &Draw) -> Option<Diagnosis> {
    let decoded = draw.decoded()?;
    let (source, batch) = (decoded.indices?, decoded.live_batches().next().filter(|batch| batch.count >= 3)?);
    let buffer = draw.element_buffer(source);
    // Only a buffer's length shows how much may be read.
    let room = match buffer {
        Some(buffer) => buffer.size()?.checked_sub(batch.index_offset)?,
        None if source.buffer == 0 => batch.count * source.bytes(),
        None => return None,
    };
    let bytes = draw.bytes_in(source.buffer, batch.index_offset, room.min(batch.count.min(SAMPLE) * 8))?;
    let held = draw.vertices_held().map(|held| held.saturating_add_signed(-batch.first));
    let restart = draw.restart_index(source);
    let indices = Indices { bytes: &bytes, count: batch.count, room, held, restart, width: source.bytes() };
    let (width, values) =
        indices.too_narrow(decoded.mode == GL_TRIANGLES).or_else(|| indices.too_wide()).or_else(|| indices.floats())?;
    let (holds, help) = match width {
        0 => ("floats".to_owned(), "store the indices as unsigned integers".to_owned()),
        8 => ("64-bit integers".to_owned(), "store the indices as 32-bit unsigned integers".to_owned()),
        _ => {
            let meant = name([GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT][width.ilog2() as usize]);
            (format!("{}-bit indices ({meant})", width * 8), format!("pass {meant}"))
        }
    };
    let show = |values: &[u32]| values.iter().take(6).map(u32::to_string).collect::<Vec<_>>().join(", ");
    let (place, given) = (buffer.map_or("the array".to_owned(), |it| it.to_string()), name(source.index_type));
    let diagnosis = Diagnosis::new(format!("the draw reads its indices as {given}, but {place} seems to hold {holds}"))
        .note(format!("the draw gets {}; the data reads {}", show(&indices.read(source.bytes())), show(&values)))
        .related(buffer.and_then(|buffer| buffer.history()?.filled.as_ref()), "filled here");
    Some(diagnosis.about(draw.input_subject()).help(help).tried(Trial::writes()))
}

/// The start of a batch's indices. Each guess gives a width in bytes, 0 for floats, and the values.
struct Indices<'a> {
    bytes: &'a [u8],
    width: u64,
    count: u64,
    /// The bytes from the first index to the end of the buffer.
    room: u64,
    /// The number of vertices, where it is known.
    held: Option<u64>,
    restart: Option<u32>,
}

impl Indices<'_> {
    fn read(&self, width: u64) -> Vec<u32> {
        let values = match width {
            8 => self
                .bytes
                .as_chunks()
                .0
                .iter()
                .map(|it| u64::from_ne_bytes(*it).try_into().unwrap_or(u32::MAX))
                .collect(),
            _ => unpack_indices(self.bytes, width),
        };
        values.into_iter().take(self.count.min(SAMPLE) as usize).collect()
    }

    fn are_valid(&self, values: &[u32]) -> bool {
        let is_valid = |&value: &u32| Some(value) == self.restart || u64::from(value) < self.held.unwrap_or(1 << 16);
        values.iter().all(is_valid)
    }

    fn too_narrow(&self, is_triangles: bool) -> Option<(u64, Vec<u32>)> {
        [8, 4, 2].into_iter().filter(|&width| width > self.width).find_map(|width| {
            // Lines from one hub do have 0 as every second index. In triangles that is always degenerate.
            let needed = self.count * width;
            let fits = self.room == needed || (is_triangles && (self.room > needed || self.count >= 6));
            let values = self.read(width);
            let are_small = values.iter().all(|&value| u64::from(value) < 1 << (8 * self.width).min(31));
            (fits && are_small && varies(&values) && self.are_valid(&values)).then_some((width, values))
        })
    }

    fn too_wide(&self) -> Option<(u64, Vec<u32>)> {
        self.held?;
        if self.are_valid(&self.read(self.width)) {
            return None;
        }
        let narrower = [2, 1].into_iter().filter(|&width| width < self.width && self.room >= self.count * width);
        // Wide indices that are merely too high would read as narrow ones with 0 in every second place.
        let has_high_halves =
            |values: &[u32]| values.iter().skip(1).step_by(2).filter(|&&it| it != 0).count() * 4 >= values.len();
        narrower
            .map(|width| (width, self.read(width)))
            .find(|(_, it)| varies(it) && self.are_valid(it) && has_high_halves(it))
    }

    fn floats(&self) -> Option<(u64, Vec<u32>)> {
        let whole =
            |word: u32| Some(f32::from_bits(word)).filter(|it| it.fract() == 0.0 && *it >= 0.0).map(|it| it as u32);
        let values: Vec<u32> = self.read(4).into_iter().map(whole).collect::<Option<_>>()?;
        (varies(&values) && self.are_valid(&values)).then_some((0, values))
    }
}

/// Whether there are at least three different values.
fn varies(values: &[u32]) -> bool {
    values.iter().collect::<std::collections::BTreeSet<_>>().len() >= 3
}
