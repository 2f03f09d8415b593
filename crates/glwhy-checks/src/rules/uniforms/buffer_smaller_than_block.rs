use crate::rules::prelude::*;
use crate::state::{Member, ShaderBlock, first_padding};

rule! {
    /// The buffer range behind a block is smaller than the block.
    ///
    /// The result is undefined. The usual cause is a C struct without the padding that `std140` asks for: a `vec3` or
    /// `vec4` starts at a multiple of 16 bytes, and each element of an array and each column of a matrix takes 16. If
    /// only the end of an array is missing, which the shader may not read, this is a note. So it is in a robust
    /// context, which defines such reads, unless the buffer has just the size of the data without its padding.
    ///
    /// ## Fix
    /// Pad the struct to match, or use only `vec4` and `mat4`. `GL_UNIFORM_BLOCK_DATA_SIZE` tells the block's size.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  use(VERTEX, "#version 330\n layout(std140) uniform Lamp { float power; vec3 hue; }; out vec4 colour;"
    ///              "void main() { colour = vec4(hue * power, 1); }");
    /// -struct { float power, hue[3]; } lamp = {1, {1, 0.5, 0}};
    /// +struct { float power, padding[3], hue[4]; } lamp = {1, {0}, {1, 0.5, 0}};
    ///  glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer(GL_UNIFORM_BUFFER, sizeof lamp, &lamp));
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > uniform block `Lamp` needs 32 bytes, but its range of buffer 2 has only 16
    "buffer-smaller-than-block": Error,
    OnDraw(|draw| draw.find_in_programs(|program| program.blocks().find_map(check))),
    OnDispatch(|draw| draw.find_in_programs(|program| program.blocks().find_map(check))),
}

fn check(block: ShaderBlock) -> Option<Diagnosis> {
    let range = block.range().filter(|range| range.size() < block.size)?;
    let (size, members) = (range.size(), block.members());
    // Drivers round a block's size up, and an array with no size may be empty.
    let cut = members.iter().find(|member| member.end() > size && (member.elements > 0 || size == 0));
    if (cut.is_none() && block.target != GL_ATOMIC_COUNTER_BUFFER) || block.known_access().is_none() {
        return None;
    }
    if block.binding == 0 && super::block_left_on_binding_zero::check(block.program).is_some() {
        return None;
    }
    let is_packed = size == members.iter().map(Member::packed_size).sum::<u64>();
    let is_robust = block.program.view().is_robust();
    let is_plain = is_packed || (!is_robust && cut.is_none_or(|member| is_needed(&block, member, size)));
    let named = cut.map(|it| it.name.trim_end_matches("[0]")).filter(|name| !name.is_empty());
    let diagnosis = Diagnosis::new(format!(
        "{block} needs {} bytes, but its range of {} has only {size}",
        block.size, range.buffer
    ))
    .note_if(named.zip(cut).map(|(name, member)| format!("`{name}` ends at byte {}", member.end())))
    .note_if(is_packed.then(|| format!("{size} bytes is the size of its members with no padding, as in a C struct")))
    .note_if(first_padding(&members))
    .related(range.bound_by, "bound here")
    .related(range.buffer.history().and_then(|it| it.allocated.as_ref()), "allocated here")
    .about(Subject::Storage(ObjectKind::Buffer, range.buffer.name))
    .help("make the data match the block's layout, padding included, and bind all of it");
    let diagnosis = if is_robust { diagnosis.severity(Severity::Warning).tried(Trial::writes()) } else { diagnosis };
    Some(block.blame(diagnosis).provisional_or_note(is_plain))
}

/// False for the later elements of an array, unless the shader is sure to read them.
fn is_needed(block: &ShaderBlock, member: &Member, size: u64) -> bool {
    let first_end = Member { elements: 1, ..member.clone() }.end();
    let is_later_struct = member.name.contains("].") && !member.name.contains("[0].");
    if !is_later_struct && first_end > size {
        return true;
    }
    let present = match member.name.split(['[', ']']).nth(1).and_then(|index| index.parse().ok()) {
        Some(index) if is_later_struct => index,
        _ => (size - first_end) / member.array_stride.max(1) + 1,
    };
    u64::from(block.elements_certainly_used(member)) > present
}
