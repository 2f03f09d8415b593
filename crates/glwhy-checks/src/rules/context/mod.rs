//! What can make any call fail: the context itself.

rules! {
    context_lost,
    out_of_memory,
    no_current_context,
}
