//! What the registry alone can tell about any function.

pub(super) mod availability;
pub(super) mod enums;

rules! {
    exchanged_arguments,
    negative_size,
    past_limit,
    enum_not_in_context,
    wrong_bits,
    wide_line_in_core,
    value_out_of_range,
    wrong_enum,
    result_does_not_fit,
    nan_argument,
    depth_test_not_enabled,
    state_without_feature,
    redundant_state,
    state_overwritten,
    gl_error,
    internal_error,
}
