//! What the systems' ways to read memory have in common.

/// Which memory a read may touch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Not a device's, which is slow to read.
    Ordinary,
    /// All that the program can read.
    All,
}

/// For a system whose `copy` gives all or nothing: how many bytes could be copied into `bytes`.
#[cfg(any(windows, target_vendor = "apple", test))]
pub fn copy_readable(address: u64, bytes: &mut [u8], copy: &dyn Fn(u64, &mut [u8]) -> bool) -> usize {
    const PAGE: u64 = 4096;
    let last = address.saturating_add(bytes.len().saturating_sub(1) as u64);
    if copy(address, bytes) {
        return bytes.len();
    } else if address / PAGE == last / PAGE {
        return 0;
    }
    let middle = (address / PAGE).midpoint(last / PAGE + 1) * PAGE;
    let (first, second) = bytes.split_at_mut((middle - address) as usize);
    match copy_readable(address, first, copy) {
        all if all == first.len() => all + copy_readable(middle, second, copy),
        part => part,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_read_stops_at_the_first_page_that_cannot_be_read() {
        let copy = |address: u64, bytes: &mut [u8]| address + bytes.len() as u64 <= 0x5000 || address >= 0x6000;
        let copied = |address, length| super::copy_readable(address, &mut vec![0; length], &copy);
        assert_eq!(
            [copied(0x1010, 0x9000), copied(0x4FFF, 2), copied(0x5000, 9), copied(0x1000, 9)],
            [0x3FF0, 1, 0, 9]
        );
    }
}
