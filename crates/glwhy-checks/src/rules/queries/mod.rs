//! Queries, conditional rendering, transform feedback and sync objects.

mod active;
pub(super) mod feedback;

rules! {
    query_has_no_streams,
    query_already_active,
    query_not_begun,
    query_still_active,
    unbalanced_conditional_render,
    query_target_mismatch,
    unbalanced_feedback,
    feedback_captures_nothing,
    feedback_without_buffer,
    feedback_program_changed,
    bad_feedback_varyings,
    change_during_feedback,
    feedback_mode_mismatch,
    feedback_never_ended,
    wait_sync_timeout,
}
