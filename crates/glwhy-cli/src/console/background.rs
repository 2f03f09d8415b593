//! Writes to standard error from a thread, so that a reader who has stopped reading cannot stall the run.

use super::Patient;
use crate::system::streams::{self, PIECE};
use std::io::{self, ErrorKind, Write};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

#[derive(Default)]
pub struct BackgroundWriter {
    /// Started at the first write, which is after any fork.
    thread: Option<(Sender<Vec<u8>>, JoinHandle<()>)>,
}

impl Write for BackgroundWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (pieces, _) = match &self.thread {
            Some(thread) => thread,
            None => self.thread.insert(start()?),
        };
        let piece = bytes.get(..PIECE).unwrap_or(bytes);
        pieces.send(piece.to_vec()).map_err(|_| ErrorKind::BrokenPipe)?;
        Ok(piece.len())
    }

    /// Waits for as long as the reader takes: a pager may pause for any time.
    fn flush(&mut self) -> io::Result<()> {
        let Some((pieces, thread)) = self.thread.take() else { return Ok(()) };
        drop(pieces);
        thread.join().map_err(|_| ErrorKind::Other.into())
    }
}

fn start() -> io::Result<(Sender<Vec<u8>>, JoinHandle<()>)> {
    let (pieces, incoming) = mpsc::channel::<Vec<u8>>();
    // `std::io::stderr` would hold its lock while blocked.
    let standard_error = streams::duplicate(io::stderr())?;
    let write = move || incoming.into_iter().for_each(|piece| drop(Patient(&standard_error).write_all(&piece)));
    Ok((pieces, thread::Builder::new().spawn(write)?))
}
