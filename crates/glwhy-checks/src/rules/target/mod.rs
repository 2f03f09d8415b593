//! What works on this driver and fails on the target. Each rule reads a table, or the target's own data.

mod lack;
mod ways_round;

rules! {
    context_not_on_target,
    function_not_on_target,
    argument_not_on_target,
    format_not_on_target,
    call_forbidden_on_target,
    draw_forbidden_on_target,
    past_target_limit,
    value_exceeds_mediump,
}
