//! Writes to standard error from a thread, so that a reader who has stopped reading cannot stall the run.

use std::io::{self, ErrorKind, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

/// How long a flush waits for the reader to take the next piece.
const PATIENCE: Duration = Duration::from_secs(3);
/// A pipe takes this much in one piece, never mixed with the program's own output.
const PIECE: usize = libc::PIPE_BUF;

#[derive(Default)]
pub struct BackgroundWriter {
    /// Started at the first write, which is after any fork.
    thread: Option<(Sender<Vec<u8>>, Receiver<()>)>,
    unconfirmed: usize,
}

impl Write for BackgroundWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (pieces, _) = match &self.thread {
            Some(thread) => thread,
            None => self.thread.insert(start()?),
        };
        let piece = &bytes[..bytes.len().min(PIECE)];
        pieces.send(piece.to_vec()).map_err(|_| ErrorKind::BrokenPipe)?;
        self.unconfirmed += 1;
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let Some((_, confirmations)) = &self.thread else { return Ok(()) };
        while self.unconfirmed > 0 {
            confirmations.recv_timeout(PATIENCE).map_err(|_| ErrorKind::TimedOut)?;
            self.unconfirmed -= 1;
        }
        Ok(())
    }
}

fn start() -> io::Result<(Sender<Vec<u8>>, Receiver<()>)> {
    let (pieces, incoming) = mpsc::channel::<Vec<u8>>();
    let (confirm, confirmations) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        for piece in incoming {
            write_patiently(&piece);
            let _ = confirm.send(());
        }
    })?;
    Ok((pieces, confirmations))
}

/// The program shares the descriptor and may have made it non-blocking.
fn write_patiently(mut bytes: &[u8]) {
    while !bytes.is_empty() {
        // SAFETY: the pointer and length are the slice's. `std::io::stderr` would hold its lock while blocked.
        let written = unsafe { libc::write(libc::STDERR_FILENO, bytes.as_ptr().cast(), bytes.len()) };
        match (usize::try_from(written), io::Error::last_os_error().kind()) {
            (Ok(written @ 1..), _) => bytes = &bytes[written..],
            (Err(_), ErrorKind::WouldBlock | ErrorKind::Interrupted) => thread::sleep(Duration::from_millis(5)),
            _ => return,
        }
    }
}
