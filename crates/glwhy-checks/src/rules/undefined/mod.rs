//! Results that GLSL leaves undefined with this run's data. The layer has shown that each reaches an output.

rules! {
    shader_argument_outside_domain,
    shader_division_by_zero,
    shader_bounds_out_of_order,
    shader_access_out_of_range,
    shader_unset_value_used,
    shader_derivative_in_branch,
}
