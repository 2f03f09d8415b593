//! The fixed-function pipeline and display lists.

pub(super) mod replacements;
mod stacks;

rules! {
    end_without_begin,
    stack_overflow,
    stack_underflow,
    unbalanced_display_list,
    call_not_recordable,
    empty_view_volume,
}
