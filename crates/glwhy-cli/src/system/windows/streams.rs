//! Writing to consoles and pipes. The program shares the console, so its code page and mode stay as they are.

use anstream::adapter::WinconBytes;
use anstyle::{Color, Effects, Style};
use std::fs::File;
use std::io::{self, Write};
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::ptr::null;
use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_CHAR, GetFileType};
use windows_sys::Win32::System::Console::{
    CONSOLE_SCREEN_BUFFER_INFO, ENABLE_VIRTUAL_TERMINAL_PROCESSING, FOREGROUND_BLUE, FOREGROUND_GREEN,
    FOREGROUND_INTENSITY, FOREGROUND_RED, FillConsoleOutputCharacterW, GetConsoleMode, GetConsoleScreenBufferInfo,
    SetConsoleTextAttribute, WriteConsoleW,
};

/// A pipe takes a write of any size in one piece, and a cut could fall inside a character.
pub const PIECE: usize = usize::MAX;
/// Older consoles refuse long writes.
const MOST_BYTES_AT_ONCE: usize = 8192;
const ERASE_REST_OF_LINE: &str = "\x1b[K";

/// A standard stream, without the lock and the buffer that Rust puts before it.
pub fn duplicate(stream: impl AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

/// Writes UTF-8, which may hold ANSI colours. A console would read the bytes in its own code page.
pub fn write_text(mut stream: &File, text: &[u8]) -> io::Result<usize> {
    let Some(console) = Console::of(stream) else { return stream.write(text) };
    let whole = String::from_utf8_lossy(text);
    match console.screen().filter(|_| !console.takes_escapes()) {
        Some(screen) => console.write_with_attributes(&whole, screen.wAttributes)?,
        None => console.write(&whole)?,
    }
    Ok(text.len())
}

struct Console<'a>(&'a File);

impl<'a> Console<'a> {
    fn of(stream: &'a File) -> Option<Self> {
        let handle = stream.as_raw_handle();
        // SAFETY: the handle is open, and no character is read. Unlike `GetConsoleMode`, an empty write also tells `CON`,
        // opened only for writing, from `NUL`.
        let is_console = unsafe {
            GetFileType(handle) == FILE_TYPE_CHAR && WriteConsoleW(handle, [0].as_ptr(), 0, &mut 0, null()) != 0
        };
        is_console.then_some(Self(stream))
    }

    fn handle(&self) -> HANDLE {
        self.0.as_raw_handle()
    }

    fn takes_escapes(&self) -> bool {
        let mut mode = 0;
        // SAFETY: the handle is open.
        unsafe { GetConsoleMode(self.handle(), &mut mode) != 0 && mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING != 0 }
    }

    fn screen(&self) -> Option<CONSOLE_SCREEN_BUFFER_INFO> {
        let mut screen = CONSOLE_SCREEN_BUFFER_INFO::default();
        // SAFETY: the handle is open.
        (unsafe { GetConsoleScreenBufferInfo(self.handle(), &mut screen) } != 0).then_some(screen)
    }

    fn write(&self, mut text: &str) -> io::Result<()> {
        while !text.is_empty() {
            let (piece, rest) = text.split_at(text.floor_char_boundary(MOST_BYTES_AT_ONCE));
            let wide: Vec<u16> = piece.encode_utf16().collect();
            // SAFETY: the handle is open, and the length is that of the text.
            if unsafe { WriteConsoleW(self.handle(), wide.as_ptr(), wide.len() as u32, &mut 0, null()) } == 0 {
                return Err(io::Error::last_os_error());
            }
            text = rest;
        }
        Ok(())
    }

    /// Does what the escape sequences ask, for a console that would print them.
    fn write_with_attributes(&self, text: &str, usual: u16) -> io::Result<()> {
        let mut styles = WinconBytes::new();
        for (index, part) in text.split(ERASE_REST_OF_LINE).enumerate() {
            if index > 0 {
                self.erase_rest_of_line();
            }
            for (style, run) in styles.extract_next(part.as_bytes()) {
                match attributes(style, usual) {
                    wanted if wanted == usual => self.write(&run)?,
                    wanted => {
                        self.set_attributes(wanted);
                        let written = self.write(&run);
                        self.set_attributes(usual);
                        written?;
                    }
                }
            }
        }
        Ok(())
    }

    fn set_attributes(&self, attributes: u16) {
        // SAFETY: the handle is open.
        unsafe { SetConsoleTextAttribute(self.handle(), attributes) };
    }

    fn erase_rest_of_line(&self) {
        let Some(CONSOLE_SCREEN_BUFFER_INFO { dwSize: size, dwCursorPosition: cursor, .. }) = self.screen() else {
            return;
        };
        // SAFETY: the handle is open.
        unsafe { FillConsoleOutputCharacterW(self.handle(), b' '.into(), (size.X - cursor.X) as u32, cursor, &mut 0) };
    }
}

/// The style's foreground on the usual background.
fn attributes(style: Style, usual: u16) -> u16 {
    let bold = if style.get_effects().contains(Effects::BOLD) { FOREGROUND_INTENSITY } else { 0 };
    let Some(Color::Ansi(colour)) = style.get_fg_color() else { return usual | bold };
    // The bits of an ANSI colour's number, lowest first.
    let parts = [FOREGROUND_RED, FOREGROUND_GREEN, FOREGROUND_BLUE, FOREGROUND_INTENSITY];
    let number = anstyle::Ansi256Color::from_ansi(colour).index();
    let with_part = |all, (bit, part): (usize, u16)| if number >> bit & 1 == 1 { all | part } else { all & !part };
    parts.into_iter().enumerate().fold(usual, with_part) | bold
}
