//! Rewrites a context's attribute list to ask for a debug context.

use crate::guards::{CONTEXTS, fail_point};
use crate::platform;
use glwhy_layer::contexts::Changes;
use glwhy_protocol::settings::Strategy;

const DEBUG_BIT: i32 = 1;
/// The same in EGL, GLX and WGL.
const NO_ERROR: i32 = 0x31B3;
/// EGL 1.5's attribute, and its extension's.
const ROBUST_ACCESS: [i32; 2] = [0x31B2, 0x30BF];
/// Longer than any real list.
const MAX_PAIRS: usize = 64;

/// What one window system calls things.
pub struct Dialect {
    pub end: i32,
    pub flags: i32,
    /// An attribute that asks for debugging by itself.
    pub debug: Option<i32>,
    /// The major version, the minor version and the profile mask.
    pub version: [i32; 3],
}

/// # Safety
/// `list` must be null or pairs that end with `dialect.end`.
pub unsafe fn pairs(list: *const i32, dialect: &Dialect) -> Vec<(i32, i32)> {
    // SAFETY: the caller's promise; no value is read after the end.
    let pair = |at: usize| unsafe {
        (!list.is_null() && *list.add(2 * at) != dialect.end).then(|| (*list.add(2 * at), *list.add(2 * at + 1)))
    };
    (0..MAX_PAIRS).map_while(pair).collect()
}

/// The list to try before the program's own, if it differs.
///
/// # Safety
/// `list` must be null or pairs that end with `dialect.end`.
pub unsafe fn with_debug(list: *const i32, dialect: &Dialect) -> Option<(Vec<i32>, Changes)> {
    let wants_debug = platform::settings()?.strategy != Strategy::Poll;
    // A context that is not followed stays as it was asked for, since the layer could not hide the changes.
    // SAFETY: the caller's promise.
    CONTEXTS.run(|| rewrite(unsafe { pairs(list, dialect) }, dialect, wants_debug))?
}

fn rewrite(mut pairs: Vec<(i32, i32)>, dialect: &Dialect, wants_debug: bool) -> Option<(Vec<i32>, Changes)> {
    const ROBUST_ACCESS_BIT: i32 = 4;
    fail_point("attributes");
    let value = |name| pairs.iter().rev().find(|pair| Some(pair.0) == name).map_or(0, |pair| pair.1);
    let flags = value(Some(dialect.flags));
    let is_debug = flags & DEBUG_BIT != 0 || value(dialect.debug) != 0;
    let changes = Changes { added_debug: wants_debug && !is_debug, removed_no_error: value(Some(NO_ERROR)) != 0 };
    // The driver refuses no-error with debugging or robustness, and the program must see that.
    let is_robust = flags & ROBUST_ACCESS_BIT != 0 || ROBUST_ACCESS.iter().any(|&name| value(Some(name)) != 0);
    let is_refused = changes.removed_no_error && (is_debug || is_robust);
    if is_refused || pairs.len() == MAX_PAIRS || !(changes.added_debug || changes.removed_no_error) {
        return None;
    }
    pairs.retain(|&(name, _)| name != NO_ERROR);
    if changes.added_debug {
        pairs.retain(|&(name, _)| name != dialect.flags && Some(name) != dialect.debug);
        pairs.insert(0, (dialect.flags, flags | DEBUG_BIT));
    }
    Some((pairs.into_iter().flat_map(<[i32; 2]>::from).chain([dialect.end]).collect(), changes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_that_the_driver_refuses_is_left_for_it_to_refuse() {
        let dialect = Dialect { end: 0, flags: 0x30FC, debug: Some(0x31B0), version: [0; 3] };
        assert_eq!(rewrite(vec![(NO_ERROR, 1)], &dialect, true).unwrap().0, [0x30FC, DEBUG_BIT, 0]);
        for other in [(0x30FC, DEBUG_BIT), (0x30FC, 4), (0x31B0, 1), (0x31B2, 1), (0x30BF, 1)] {
            assert!(rewrite(vec![(NO_ERROR, 1), other], &dialect, true).is_none(), "{other:x?}");
        }
    }
}
