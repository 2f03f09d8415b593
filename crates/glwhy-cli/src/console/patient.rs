//! Writes to a descriptor that the program shares, and may have made non-blocking.

use crate::system::streams;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::time::Duration;

/// Waits for the reader, as a blocking descriptor does.
pub struct Patient<'a>(pub &'a File);

impl Write for Patient<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        loop {
            match streams::write_text(self.0, bytes) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => std::thread::sleep(Duration::from_millis(5)),
                other => return other,
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
