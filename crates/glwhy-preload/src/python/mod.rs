//! The Python frames of the calling thread, if the process runs CPython.
//!
//! ctypes releases the GIL around a GL call. Taking it back could deadlock, run finalizers that call GL, or end the
//! thread during shutdown. So the frames are only read, as `faulthandler` reads them: a thread's own frames, and the code
//! and strings that they hold, cannot change while that thread is inside a GL call.

mod layout;

use glwhy_layer::Interpreter;
use glwhy_report::Frame;
use layout::{Layout, Position};
use std::ffi::{CStr, c_char, c_int};
use std::sync::LazyLock;

/// The most frames that are kept, innermost first.
const MAX_FRAMES: usize = 48;

/// Frames with a higher `owner` are the interpreter's own.
const LAST_SCRIPT_OWNER: u8 = 2;

/// `ob_type`, and a string's `length` and `state`.
const TYPE: usize = 8;
const LENGTH: usize = 16;
const STATE: usize = 32;

static PYTHON: LazyLock<Option<Python>> = LazyLock::new(Python::find);

/// `None` unless the process holds a CPython that is known. Both functions find nothing on a thread that runs no Python
/// code, or once the interpreter is shutting down.
pub fn interpreter() -> Option<Interpreter> {
    PYTHON.as_ref().map(|_| Interpreter { fingerprint, frames })
}

fn fingerprint() -> u64 {
    let mix = |hash: u64, word: u64| (hash.rotate_left(26) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    PYTHON.iter().flat_map(Python::running).fold(0, |hash, (code, offset)| mix(mix(hash, code as u64), offset as u64))
}

fn frames() -> Vec<Frame> {
    let Some(python) = PYTHON.as_ref() else { return Vec::new() };
    python.running().map(|(code, offset)| python.describe(code, offset)).collect()
}

/// The functions here need no GIL. Objects are known by their addresses.
struct Python {
    layout: Layout,
    is_initialized: extern "C" fn() -> c_int,
    is_finalizing: extern "C" fn() -> c_int,
    this_thread: extern "C" fn() -> usize,
    line_at: unsafe extern "C" fn(code: usize, offset: c_int) -> c_int,
    code_type: usize,
    string_type: usize,
}

/// # Safety
/// `T` must be the type of the symbol's address.
unsafe fn symbol<T: Copy>(name: &'static CStr) -> Option<T> {
    let address = Some(crate::system::libraries::any_symbol(name)).filter(|&address| address != 0)?;
    // SAFETY: the caller vouches for the type.
    Some(unsafe { std::mem::transmute_copy(&address) })
}

/// # Safety
/// `object` must be live, and hold a `T` at `offset`.
unsafe fn field<T>(object: usize, offset: usize) -> T {
    // SAFETY: the caller vouches for the place.
    unsafe { std::ptr::with_exposed_provenance::<T>(object + offset).read_volatile() }
}

impl Python {
    fn find() -> Option<Self> {
        // SAFETY: each type is that of CPython's declaration, and the version is a static, terminated string.
        unsafe {
            let version = symbol::<extern "C" fn() -> *const c_char>(c"Py_GetVersion")?;
            Some(Self {
                layout: Layout::of(&CStr::from_ptr(version()).to_string_lossy())?,
                is_initialized: symbol(c"Py_IsInitialized")?,
                is_finalizing: symbol(c"Py_IsFinalizing").or_else(|| symbol(c"_Py_IsFinalizing"))?,
                this_thread: symbol(c"PyGILState_GetThisThreadState")?,
                line_at: symbol(c"PyCode_Addr2Line")?,
                code_type: symbol(c"PyCode_Type")?,
                string_type: symbol(c"PyUnicode_Type")?,
            })
        }
    }

    fn is_alive(&self) -> bool {
        (self.is_initialized)() != 0 && (self.is_finalizing)() == 0
    }

    fn innermost(&self) -> Option<usize> {
        let thread = self.is_alive().then(|| (self.this_thread)()).filter(|&thread| thread != 0)?;
        self.layout.current_frame.iter().try_fold(thread, |object, &offset| {
            // SAFETY: the thread's state lives until shutdown frees those of daemon threads. What is read as shutdown
            // begins is dropped below, and never followed.
            let next: usize = unsafe { field(object, offset) };
            (next != 0 && self.is_alive()).then_some(next)
        })
    }

    /// The code object of each frame, and the byte offset of the instruction that it is running.
    fn running(&self) -> impl Iterator<Item = (usize, c_int)> {
        // SAFETY: a running frame's caller is a running frame, or null.
        let caller = |&frame: &usize| Some(unsafe { field(frame, self.layout.caller) }).filter(|&caller| caller != 0);
        std::iter::successors(self.innermost(), caller).take(MAX_FRAMES).filter_map(|frame| self.position(frame))
    }

    fn position(&self, frame: usize) -> Option<(usize, c_int)> {
        // SAFETY: the frame is running on this thread, and keeps its code object alive.
        unsafe {
            // Python 3.14 keeps flags in the low bits of a reference.
            let code = field::<usize>(frame, self.layout.code) & !3;
            let offset = match self.layout.position {
                Position::Index { field: index, unit } => field::<c_int>(frame, index).checked_mul(unit)?,
                Position::Pointer { owner, .. } if field::<u8>(frame, owner) > LAST_SCRIPT_OWNER => return None,
                Position::Pointer { field: pointer, bytecode, .. } => {
                    field::<usize>(frame, pointer).checked_sub(code + bytecode)?.try_into().ok()?
                }
            };
            (code != 0 && field::<usize>(code, TYPE) == self.code_type).then_some((code, offset))
        }
    }

    fn describe(&self, code: usize, offset: c_int) -> Frame {
        // SAFETY: `code` is a live code object, which owns its two names. `PyCode_Addr2Line` only reads it.
        unsafe {
            Frame {
                file: self.text(field(code, self.layout.file_name)),
                function: self.text(field(code, self.layout.file_name + size_of::<usize>())),
                line: (self.line_at)(code, offset).try_into().ok().filter(|&line| line > 0),
                ..Frame::default()
            }
        }
    }

    /// # Safety
    /// `string` must be a live object.
    unsafe fn text(&self, string: usize) -> Option<String> {
        const COMPACT: u32 = 1 << 5;
        const ASCII: u32 = 1 << 6;
        // SAFETY: a compact `str` is followed by `length` characters of the width that its state gives.
        unsafe {
            let is_string = field::<usize>(string, TYPE) == self.string_type;
            let state = is_string.then(|| field::<u32>(string, STATE)).filter(|state| state & COMPACT != 0)?;
            let (ascii_header, other_header) = self.layout.string_headers;
            let start = string + if state & ASCII != 0 { ascii_header } else { other_header };
            let character = |at: usize| match state >> 2 & 7 {
                1 => field::<u8>(start, at).into(),
                2 => field::<u16>(start, at * 2).into(),
                _ => field::<u32>(start, at * 4),
            };
            let characters = (0..field::<usize>(string, LENGTH)).map(character);
            Some(characters.map(|code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
        }
    }
}
