//! Buffer objects.

mod operands;

rules! {
    buffer_name_as_target,
    buffer_target_not_indexed,
    no_buffer_bound,
    buffer_without_storage,
    buffer_range_past_end,
    empty_buffer_range,
    bad_storage_flags,
    bad_map_access,
    buffer_storage_immutable,
    buffer_storage_lacks_flag,
    buffer_still_mapped,
    buffer_not_mapped,
    bad_mapped_flush,
    buffer_binding_too_high,
    buffer_offset_misaligned,
    buffer_copy_overlaps,
    bad_buffer_clear_format,
    buffer_data_unreadable,
}
