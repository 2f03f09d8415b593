//! Notices a call that replaces what an earlier one set up, as one does that was meant for another object.

use super::Stamp;
use glwhy_checks::history::{History, Object, Part, Redone};
use glwhy_gl::Family;

/// An object that is set up anew after this many draws is one that the program streams through.
const HABIT: u8 = 2;

/// The part that a call sets up, if an object is of no use without it.
#[inline]
pub(super) fn part_set_up(family: Family, key: u32, target: u32) -> Option<Part> {
    use Family::*;
    match family {
        BufferData | RenderbufferStorage => Some(Part::Call(family)),
        TexImage | TexImageMultisample | CompressedTexImage if key == 0 => Some(Part::Image(target, key)),
        VertexAttribPointer | VertexAttribFormat => Some(Part::AttributeFormat(key)),
        FramebufferTexture | FramebufferRenderbuffer => Some(Part::Attachment(key)),
        _ => None,
    }
}

/// Call this before the part itself is recorded.
pub(super) fn record(object: &mut Object, part: Part, stamp: &Stamp, history: &History) {
    if object.redone_after_draws >= HABIT {
        return;
    }
    let Some(earlier) = object.parts.get(&part) else { return };
    let is_drawn_since = |past: &glwhy_checks::Past| {
        past.context != stamp.context || history.last_draw().is_some_and(|draw| draw.is_after(past))
    };
    // Of several parts that are replaced in a row, the first shows where the mistake begins.
    if object.redone.as_ref().is_some_and(|known| known.part != part && !is_drawn_since(&known.later)) {
        return;
    }
    let is_after_draw = is_drawn_since(earlier);
    object.redone_after_draws += u8::from(is_after_draw);
    let redone = || Box::new(Redone { part, earlier: earlier.clone(), later: stamp.past(), is_after_draw });
    object.redone = (object.redone_after_draws < HABIT).then(redone);
}
