//! What can make any call fail: the context itself.

rules! {
    context_lost,
    out_of_memory,
    no_current_context,
    call_inside_begin_end,
    legacy_call_in_core,
    function_not_in_context,
}
