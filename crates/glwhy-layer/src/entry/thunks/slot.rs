//! What a thunk knows of its function.

use crate::dispatch::plan::Plan;

pub const MAX_PARAMETERS: usize = 24;

/// Handles the call in a trampoline's frame. It may unwind because a C++ program may throw from its debug callback.
pub type Handler = unsafe extern "C-unwind" fn(*const u64, &'static Slot) -> u64;
/// Calls the function at an address with the arguments in a frame.
pub type Invoke = unsafe fn(usize, *const u64) -> u64;

pub struct Slot {
    pub handler: Handler,
    pub layout: Layout,
    pub plan: Plan,
    pub real: usize,
}

/// How a calling convention passes a function's arguments.
pub struct Layout {
    /// Whether the trampoline must save the float registers, and `places` says where the arguments are.
    pub has_floats: bool,
    pub invoke: Invoke,
    /// Where in the frame each argument lies. Empty if they lie in order at its start.
    pub places: Box<[u8]>,
}
