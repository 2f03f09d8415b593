//! What the registry alone can tell about any function.

pub(super) mod availability;
mod enums;

rules! {
    exchanged_arguments,
    negative_size,
    past_limit,
    enum_not_in_context,
    wrong_bits,
    wide_line_in_core,
    value_out_of_range,
    wrong_enum,
    nan_argument,
    redundant_state,
    state_overwritten,
    gl_error,
    internal_error,
}
