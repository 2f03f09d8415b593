//! JSON that is safe to print.

use serde::Serialize;
use std::io::{self, Write};

pub fn pretty<T: Serialize>(value: &T) -> String {
    let mut bytes = Vec::new();
    write_pretty(&mut bytes, value).expect("it holds only strings, numbers and lists");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

pub fn write_pretty(writer: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(Escaping(writer), value)?;
    writer.write_all(b"\n")
}

/// JSON lets some control codes stand bare in a string, and a terminal would obey them.
struct Escaping<'a>(&'a mut dyn Write);

impl Write for Escaping<'_> {
    /// The serializer never parts the bytes of a character.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut rest = str::from_utf8(bytes).map_err(io::Error::other)?;
        while let Some((at, code)) =
            rest.char_indices().find(|(_, character)| ('\u{7f}'..='\u{9f}').contains(character))
        {
            write!(self.0, "{}\\u{:04x}", &rest[..at], code as u32)?;
            rest = &rest[at + code.len_utf8()..];
        }
        self.0.write_all(rest.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
