use crate::rules::prelude::*;
use crate::state::{Member, ShaderBlock, first_padding, vector_text};

rule! {
    /// The data behind a uniform block is packed tightly, but the block's layout has gaps.
    ///
    /// Under `std140`, a `vec3` or `vec4` starts at a multiple of 16 bytes, and each element of an array and each
    /// column of a `mat3` takes 16. A C struct has no such gaps, so some of its values fall where the shader reads
    /// nothing, and later members read zeros.
    ///
    /// ## Fix
    /// Pad the struct to match, or use only `vec4` and `mat4`. `GL_UNIFORM_OFFSET` tells where each member is.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  use(VERTEX, "#version 330\n layout(std140) uniform Mix { float parts[3]; }; out vec4 colour;"
    ///              "void main() { colour = vec4(parts[0], parts[1], parts[2], 1); }");
    /// -float parts[12] = {1, 0.5, 0.25};
    /// +float parts[12] = {[0] = 1, [4] = 0.5, [8] = 0.25};
    ///  glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer(GL_UNIFORM_BUFFER, sizeof parts, parts));
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the data for uniform block `Mix` lacks the padding that the block's layout has
    "block-data-lacks-padding": Warning,
    OnDraw(|draw| draw.find_in_programs(|program| program.blocks().find_map(check))),
    OnDispatch(|draw| draw.find_in_programs(|program| program.blocks().find_map(check))),
}

/// Larger blocks are not read back.
const MOST_BYTES: u64 = 1024;

fn check(block: ShaderBlock) -> Option<Diagnosis> {
    if block.target != GL_UNIFORM_BUFFER || block.size > MOST_BYTES {
        return None;
    }
    let (members, view) = (block.members(), block.program.view());
    let (padding, end) = (first_padding(&members)?, members.iter().map(Member::end).max()?);
    let packed: u64 = members.iter().map(Member::packed_size).sum();
    let range = block.range().filter(|range| range.size() >= end && packed < end)?;
    let history = range.buffer.history()?;
    let upload = history.last(Family::BufferSubData).or(history.allocated.as_ref())?;
    let is_packed_upload = (upload.call().int(Arg::Offset), upload.call().int(Arg::Size))
        == (Some(range.bytes.start as i64), Some(packed as i64));

    let bytes = view.bytes_in(range.buffer.name, range.bytes.start, end)?;
    let words: Vec<f32> = bytes.as_chunks().0.iter().map(|word| f32::from_ne_bytes(*word)).collect();
    let pieces: Vec<_> = members.iter().flat_map(Member::pieces).collect();
    // A host that keeps a vec4 for each vec3 has a value in its fourth place, and is right.
    let is_vec3_tail = |at: u64| !is_packed_upload && pieces.iter().any(|it| it.end == at && it.end - it.start == 12);
    let gaps = (0..packed).step_by(4).filter(|at| !pieces.iter().any(|it| it.contains(at)) && !is_vec3_tail(*at));
    let stray: Vec<_> =
        gaps.map(|at| (at, words[at as usize / 4])).filter(|it| (1e-4..1e6).contains(&it.1.abs())).collect();
    let is_rest_empty =
        pieces.iter().any(|it| it.start >= packed) && words[packed as usize / 4..].iter().all(|it| it.to_bits() == 0);
    if stray.is_empty() || !(is_packed_upload || is_rest_empty) || block.known_access().is_none() {
        return None;
    }
    let values = vector_text(stray.iter().take(4).map(|it| it.1));
    let diagnosis =
        Diagnosis::new(format!("the data for {block} lacks the padding that the block's layout has (std140)"))
            .note(padding)
            .note(format!(
                "{} holds {values} from byte {}, in padding that the shader does not read",
                range.buffer, stray[0].0
            ))
            .note(format!("the data ends at byte {packed}, but the block's members reach byte {end}"))
            .related(upload, "uploaded here")
            .help("pad the struct to match the block, or use only vec4 and mat4");
    Some(block.blame(diagnosis).tried(Trial::writes()).provisional())
}
