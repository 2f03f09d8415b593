//! Results that GLSL leaves undefined with this run's data. The layer has shown that each reaches an output.

rules! {
    argument_outside_domain,
    division_by_zero,
    bounds_out_of_order,
    access_out_of_range,
    unset_value_used,
    derivative_in_branch,
}
