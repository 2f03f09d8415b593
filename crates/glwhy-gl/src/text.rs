//! Text that a driver wrote into a buffer.

use std::borrow::Cow;

/// The bytes before the first NUL, or all if there is none.
pub(crate) fn before_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}

pub(crate) fn until_nul(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(before_nul(bytes))
}
