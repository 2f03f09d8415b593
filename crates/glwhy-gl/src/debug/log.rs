//! The message log, where messages wait while no callback is set.

use super::{Message, Severity, Source, Type};
use crate::Gl;
use crate::consts::*;
use crate::text::until_nul;

/// The most messages that one fetch returns, in case a driver's log never empties.
pub const MAX_FETCH: usize = 4096;

/// Room for a message whose length the driver does not tell.
const USUAL_LENGTH: i32 = 4096;
/// A longer length is taken for a wrong one.
const MAX_LENGTH: i32 = 1 << 20;

impl Gl {
    /// Removes and returns the messages in the log, oldest first. An empty log costs one query and no allocation.
    ///
    /// # Safety
    /// The context must be current and have debug output, and no `glBegin` may be open.
    pub unsafe fn fetch_messages(&self) -> Vec<Message> {
        // SAFETY: the caller's promise.
        let waiting = unsafe { self.integer(GL_DEBUG_LOGGED_MESSAGES) };
        let mut messages = Vec::new();
        while messages.len() < MAX_FETCH.min(waiting.max(0) as usize) {
            // SAFETY: the caller's promise.
            if !unsafe { self.fetch_next(&mut messages) } {
                break;
            }
        }
        messages
    }

    unsafe fn fetch_next(&self, messages: &mut Vec<Message>) -> bool {
        // SAFETY: the caller's promise.
        let length = unsafe { self.integer(GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH) };
        // A message that does not fit would block the rest.
        let mut text = vec![0_u8; length.clamp(USUAL_LENGTH, MAX_LENGTH) as usize + 1];
        // ANGLE has written one message more than it was asked for.
        let [mut sources, mut types, mut ids, mut severities] = [[0_u32; 2]; 4];
        let mut lengths = [0_i32; 2];
        // SAFETY: each array has room for the count, and `text` for its size.
        let count = unsafe {
            self.GetDebugMessageLog(
                1,
                text.len() as i32,
                sources.as_mut_ptr(),
                types.as_mut_ptr(),
                ids.as_mut_ptr(),
                severities.as_mut_ptr(),
                lengths.as_mut_ptr(),
                text.as_mut_ptr().cast(),
            )
        };
        let texts = text.split(|&byte| byte == 0).take(count.min(2) as usize);
        messages.extend(texts.enumerate().map(|(at, text)| {
            Message::new(Source(sources[at]), Type(types[at]), ids[at], Severity(severities[at]), until_nul(text))
        }));
        count != 0
    }
}
