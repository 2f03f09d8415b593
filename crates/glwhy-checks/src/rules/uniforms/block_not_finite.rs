use crate::history::has_nan_bits;
use crate::rules::prelude::*;
use crate::state::{Member, Number, ShaderBlock};

rule! {
    /// A float in a uniform block is NaN, "not a number".
    ///
    /// Whatever the shader computes from it is NaN too: vertices vanish, and colours are usually black. It comes from
    /// dividing zero by zero on the CPU, or from bytes that are no floats, where a struct is laid out unlike the block.
    /// Where the shader may not reach the value, or looks at the bits of floats or tests for NaN, this is a note.
    ///
    /// ## Fix
    /// Find the division that makes the value. If there is none, compare the struct's offsets with the block's.
    ///
    /// ## Example
    /// ```diff core33
    ///  float colour[4] = {1, 0.5, 0, 1}, length = 0;
    /// -colour[2] /= length;
    /// +colour[2] /= length > 0 ? length : 1;
    ///  triangle();
    ///  use(VERTEX, PAINTED);
    ///  glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer(GL_UNIFORM_BUFFER, 16, colour));
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > of uniform block `Paint` holds NaN (not a number)
    "block-not-finite": Warning,
    OnDraw(check),
    OnDispatch(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    draw.find_in_programs(|program| program.blocks().filter_map(check_block).min_by_key(|it| it.severity.is_some()))
}

fn check_block(block: ShaderBlock) -> Option<Diagnosis> {
    let range = block.range().filter(|range| block.target == GL_UNIFORM_BUFFER && range.size() >= block.size)?;
    let (buffer, start) = (range.buffer, range.bytes.start);
    let known = buffer.bytes_history().filter(|known| known.may_hold_nan(start..start + block.size))?;
    let bytes = block.program.view().bytes_in(buffer.name, start, block.size)?;
    let is_nan = |&at: &u64| {
        let word = bytes.get(at as usize..).and_then(<[u8]>::first_chunk);
        word.is_some_and(|word| has_nan_bits(u32::from_ne_bytes(*word)))
            && !known.is_unwritten(&(start + at..start + at + 4))
    };
    let spoilt = |member: Member| {
        let mut nans = member.pieces().flat_map(|piece| piece.step_by(4)).filter(is_nan).peekable();
        let (first, is_read) = (*nans.peek()?, block.certain_reads_of(&member));
        let read = nans.find(|&at| is_read(at)).filter(|_| !block.may_expect_nan());
        let at = read.unwrap_or(first);
        Some((member.name_of(member.scalar_at(at).0.into()), at, read.is_some()))
    };
    let floats = block.members().into_iter().filter(|member| member.glsl_type.number == Number::Float);
    let (member, at, is_read) = floats.filter_map(spoilt).min_by_key(|it| !it.2)?;
    let diagnosis = Diagnosis::new(format!("`{member}` of {block} holds NaN (not a number)"))
        .note(format!("it is at byte {} of {buffer}", start + at))
        .related(&buffer.history()?.filled, "the buffer was last written here")
        .related(range.bound_by, "bound here")
        .help("look for a division by zero where the value is computed, and check the struct's layout");
    Some(if is_read { block.blame(diagnosis).tried(Trial::writes()) } else { diagnosis.severity(Severity::Note) })
}
