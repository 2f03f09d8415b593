//! Writing to terminals and pipes.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;

/// A pipe takes this much in one piece, never mixed with the program's own output.
pub const PIECE: usize = libc::PIPE_BUF;

/// A standard stream, without the lock and the buffer that Rust puts before it.
pub fn duplicate(stream: impl AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

/// Writes UTF-8, which may hold ANSI colours.
pub fn write_text(mut stream: &File, text: &[u8]) -> io::Result<usize> {
    stream.write(text)
}
