use crate::rules::prelude::*;

rule! {
    /// An upload to a buffer reads memory that the program does not have.
    ///
    /// GL copies `size` bytes from `data` at once. If the size is larger than the array, or the pointer is stale, the
    /// program crashes inside the driver.
    ///
    /// ## Fix
    /// Pass the size of the data in bytes. To reserve more room than there is data, allocate with `NULL`, and upload with
    /// `glBufferSubData`.
    ///
    /// ## Example
    /// ```diff core33
    ///  float corners[] = {-1, -1, 1, -1, 0, 1};
    /// -buffer(GL_ARRAY_BUFFER, 1 << 24, corners);
    /// +buffer(GL_ARRAY_BUFFER, 1 << 24, NULL);
    /// +glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof corners, corners);
    /// ```
    /// > glBufferData copies 16777216 bytes from `data`, which runs past the end of the program's memory
    "buffer-data-unreadable": Error,
    BeforeCall(&[Family::BufferData, Family::BufferSubData, Family::BufferStorage], check),
}

fn check(view: &View, call: &Call) -> Option<Diagnosis> {
    let size = u64::try_from(call.int(Arg::Size)?).ok().filter(|&size| size > 0)?;
    let data = call.pointer(Arg::Data).filter(|&data| data != 0)?;
    let is_unreadable = |address| view.driver.memory(address, 1).is_some_and(|bytes| bytes.is_empty());
    let (fault, help) = if is_unreadable(data) {
        (format!("but {data:#x} is not an address that can be read"), "pass a pointer to the first element")
    } else if is_unreadable(data.saturating_add(size - 1)) {
        ("which runs past the end of the program's memory".to_owned(), "pass the size of the data, in bytes")
    } else {
        return None;
    };
    Some(Diagnosis::new(format!("{} copies {} from `data`, {fault}", call.name(), counted(size, "byte"))).help(help))
}
