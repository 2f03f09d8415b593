//! Looks for NaN in what a program uploads. With that about, even a shader with no risky operation can write one.

use crate::base::memory;
use glwhy_checks::Call;
use glwhy_checks::state::channel_count;
use glwhy_gl::consts::*;
use glwhy_gl::{Arg, Family};

/// The bytes that are looked at, of one upload and of all in a context.
const MOST_OF_ONE: u64 = 1 << 20;
const MOST_OF_ALL: u64 = 32 << 20;

/// An upload to a buffer that is no larger is always looked at.
const SMALL: u64 = 1024;

#[derive(Default)]
pub struct Uploads {
    read: u64,
}

impl Uploads {
    /// For a call that has succeeded. It knows only the NaN that arithmetic makes, since packed colours and indices look
    /// like the others.
    pub fn has_nan(&mut self, call: &Call, is_new: bool) -> bool {
        let Some((address, size, is_half)) = floats_of(call) else { return false };
        if size <= SMALL && !matches!(call.family(), Family::TexImage | Family::TexSubImage) {
            // SAFETY: the driver has just read these bytes.
            return holds_nan(unsafe { memory::accepted::<u8>(address, size as i64) }, false);
        } else if !is_new || self.read >= MOST_OF_ALL {
            return false;
        }
        let bytes = memory::read(address, size.min(MOST_OF_ONE) as usize).unwrap_or_default();
        // A small upload costs a call to the system all the same.
        self.read += (bytes.len() as u64).max(MOST_OF_ONE / 64);
        holds_nan(&bytes, is_half)
    }
}

fn holds_nan(bytes: &[u8], is_half: bool) -> bool {
    match is_half {
        true => bytes.as_chunks().0.iter().any(|&half| u16::from_ne_bytes(half) & 0x7FFF == 0x7E00),
        false => bytes.as_chunks().0.iter().any(|&word| u32::from_ne_bytes(word) & 0x7FFF_FFFF == 0x7FC0_0000),
    }
}

/// The address and size of what may be floats, and whether they have 16 bits.
fn floats_of(call: &Call) -> Option<(u64, u64, bool)> {
    let pointer = |name| call.function.position(name).map(|at| call.words[at]).filter(|&address| address != 0);
    match call.family() {
        Family::BufferData | Family::BufferSubData | Family::BufferStorage => {
            let may_be_floats = call.uint(Arg::Target).is_none_or(|target| target != GL_ELEMENT_ARRAY_BUFFER);
            may_be_floats.then_some((pointer(Arg::Data)?, call.int(Arg::Size)?.try_into().ok()?, false))
        }
        Family::TexImage | Family::TexSubImage => {
            let is_half = match call.uint(Arg::Type)? {
                GL_FLOAT => false,
                GL_HALF_FLOAT => true,
                _ => return None,
            };
            let sides = [Arg::Width, Arg::Height, Arg::Depth].map(|side| u64::from(call.uint(side).unwrap_or(1)));
            let bytes = channel_count(call.uint(Arg::Format)?)? * if is_half { 2 } else { 4 };
            Some((pointer(Arg::Pixels)?, sides.into_iter().fold(bytes, u64::saturating_mul), is_half))
        }
        _ => None,
    }
}
