//! A scripted driver, for what Mesa cannot show. Each thread has its own.
//!
//! As with libglvnd, its loader gives a stub for any name. A function that the script does not offer under that very
//! suffix is recorded in [`Driver::strays`].

use glwhy_gl::consts::*;
use glwhy_gl::debug::RawCallback;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet, VecDeque};
use std::ffi::{CStr, CString, c_char, c_void};

/// The name of the only shader.
pub const SHADER: u32 = 1;
/// `glEnable` raises `GL_INVALID_ENUM` for this.
pub const BAD_ENUM: u32 = 0x1234;

/// Source, type, id and severity, then the text.
pub type Sent = ([u32; 4], Vec<u8>);

#[derive(Default)]
pub struct Driver {
    pub version: &'static CStr,
    pub vendor: &'static CStr,
    pub extensions: Vec<&'static CStr>,
    /// The suffix under which the debug and reset functions work.
    pub suffix: &'static str,
    /// Names for which the loader returns null.
    pub withheld: Vec<&'static str>,
    pub integers: HashMap<u32, i32>,
    pub is_released: bool,
    pub is_lost: bool,
    pub flags: VecDeque<u32>,
    /// Further flags that a refused call sets.
    pub extra_flags: Vec<u32>,
    /// What `glGetError` returns once `flags` is empty.
    pub endless_error: u32,
    pub error_reads: usize,
    pub reset_statuses: VecDeque<u32>,
    pub info_log: Vec<u8>,
    /// What `GL_INFO_LOG_LENGTH` and the length output claim.
    pub claimed_log_length: i32,
    /// Messages go to the log even while a callback is set, as with indirect GLX.
    pub ignores_callback: bool,
    pub callback: (usize, usize),
    pub log: VecDeque<Sent>,
    pub enabled: HashSet<u32>,
    /// The calls of `EXT_debug_label` and `EXT_debug_marker`, with their arguments.
    pub ext_calls: Vec<String>,
    pub label: Vec<u8>,
    /// Calls that this context does not have.
    pub strays: Vec<String>,
    joined_extensions: CString,
}

thread_local!(static DRIVER: RefCell<Driver> = RefCell::default());

/// Starts this thread's driver afresh.
pub fn start(version: &'static CStr, extensions: &[&'static CStr], suffix: &'static str) {
    let joined: Vec<_> = extensions.iter().map(|name| name.to_bytes()).collect();
    DRIVER.set(Driver {
        version,
        vendor: c"Scripted",
        extensions: extensions.into(),
        joined_extensions: CString::new(joined.join(&b' ')).unwrap(),
        suffix,
        integers: HashMap::from([
            (GL_NUM_EXTENSIONS, extensions.len() as i32),
            (GL_MAX_DEBUG_MESSAGE_LENGTH, 1024),
            (GL_MAX_DEBUG_LOGGED_MESSAGES, 8),
            (GL_RESET_NOTIFICATION_STRATEGY, GL_LOSE_CONTEXT_ON_RESET as i32),
        ]),
        ..Driver::default()
    });
}

/// Reads or changes the script.
pub fn with<T>(action: impl FnOnce(&mut Driver) -> T) -> T {
    DRIVER.with_borrow_mut(action)
}

/// Sends a message, with no NUL after its text.
pub fn send(fields: [u32; 4], text: &[u8]) {
    match with(|driver| if driver.ignores_callback { (0, 0) } else { driver.callback }) {
        (0, _) => with(|driver| driver.log.push_back((fields, text.into()))),
        registration => call_back(registration, fields, text),
    }
}

/// Calls a callback that is, or once was, registered.
pub fn call_back((callback, user): (usize, usize), [source, ty, id, severity]: [u32; 4], text: &[u8]) {
    let padded = [text, b"past the end\0"].concat();
    // SAFETY: the address was given to `glDebugMessageCallback`.
    unsafe {
        let callback = std::mem::transmute::<usize, RawCallback>(callback);
        callback(source, ty, id, severity, text.len() as i32, padded.as_ptr().cast(), user as *mut c_void);
    }
}

/// Makes a function's body fail as it does in a lost context, and do nothing where none is current.
fn live<T: Default>(action: impl FnOnce(&mut Driver) -> T) -> T {
    with(|driver| {
        if driver.is_lost && !driver.flags.contains(&GL_CONTEXT_LOST) {
            driver.flags.push_back(GL_CONTEXT_LOST);
        }
        if driver.is_lost || driver.is_released { T::default() } else { action(driver) }
    })
}

unsafe fn write_text(text: &[u8], size: i32, buffer: *mut c_char) {
    assert!(size > 0, "an empty buffer crashes some drivers");
    let length = text.len().min(size as usize - 1);
    // SAFETY: the caller gave a buffer of that size.
    unsafe {
        buffer.cast::<u8>().copy_from(text.as_ptr(), length);
        buffer.add(length).write(0);
    }
}

fn switch(name: u32, on: bool) {
    let is_refused = live(|driver| {
        if name == BAD_ENUM || (name == GL_DEBUG_OUTPUT && driver.suffix == "ARB") {
            driver.flags.extend([GL_INVALID_ENUM].iter().chain(&driver.extra_flags));
            return driver.enabled.contains(&GL_DEBUG_OUTPUT) || driver.suffix == "ARB";
        }
        let _ = if on { driver.enabled.insert(name) } else { driver.enabled.remove(&name) };
        false
    });
    if is_refused {
        send([GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, GL_INVALID_ENUM, GL_DEBUG_SEVERITY_HIGH], b"scripted refusal");
    }
}

/// Defines the functions, and `$table` to find one by its name without `gl`.
macro_rules! functions {
    ($table:ident: $($name:ident($($param:ident: $type:ty),*) $(-> $returns:ty)? $body:block)*) => {
        fn $table(name: &str) -> Option<*const c_void> {
            $(
                #[allow(non_snake_case, unused_unsafe)]
                unsafe extern "system" fn $name($($param: $type),*) $(-> $returns)? {
                    // SAFETY: callers pass pointers that GL's own rules allow.
                    unsafe { $body }
                }
                if name == stringify!($name) {
                    return Some($name as *const c_void);
                }
            )*
            None
        }
    };
}

functions! { plain:
    GetString(name: u32) -> *const c_char {
        live(|driver| match name {
            GL_VERSION => driver.version.as_ptr(),
            GL_VENDOR => driver.vendor.as_ptr(),
            GL_EXTENSIONS => driver.joined_extensions.as_ptr(),
            _ => c"scripted".as_ptr(),
        })
    }
    GetStringi(_name: u32, index: u32) -> *const c_char { live(|driver| driver.extensions[index as usize].as_ptr()) }
    GetIntegerv(name: u32, value: *mut i32) {
        live(|driver| {
            value.write(match name {
                GL_DEBUG_LOGGED_MESSAGES => driver.log.len() as i32,
                _ => driver.integers.get(&name).copied().unwrap_or(0),
            })
        })
    }
    GetError() -> u32 {
        with(|driver| {
            driver.error_reads += 1;
            driver.flags.pop_front().unwrap_or(driver.endless_error)
        })
    }
    Enable(name: u32) { switch(name, true) }
    Disable(name: u32) { switch(name, false) }
    IsEnabled(name: u32) -> u8 { live(|driver| driver.enabled.contains(&name).into()) }
    Flush() { live(|_| ()) }
    IsShader(name: u32) -> u8 { live(|_| (name == SHADER).into()) }
    GetShaderiv(_shader: u32, name: u32, value: *mut i32) {
        live(|driver| value.write(if name == GL_INFO_LOG_LENGTH { driver.claimed_log_length } else { 0 }))
    }
    GetShaderInfoLog(_shader: u32, size: i32, length: *mut i32, log: *mut c_char) {
        live(|driver| {
            write_text(&driver.info_log, size, log);
            length.write(driver.claimed_log_length);
        })
    }
    LabelObjectEXT(kind: u32, name: u32, length: i32, label: *const c_char) {
        live(|driver| driver.label = CStr::from_ptr(label).to_bytes().into());
        live(|driver| driver.ext_calls.push(format!("label {kind:#X} {name} {length}")))
    }
    GetObjectLabelEXT(_kind: u32, _name: u32, size: i32, _length: *mut i32, label: *mut c_char) {
        live(|driver| write_text(&driver.label, size, label))
    }
    PushGroupMarkerEXT(length: i32, text: *const c_char) {
        live(|driver| driver.ext_calls.push(format!("push {length} {:?}", CStr::from_ptr(text))))
    }
    InsertEventMarkerEXT(length: i32, text: *const c_char) {
        live(|driver| driver.ext_calls.push(format!("mark {length} {:?}", CStr::from_ptr(text))))
    }
    PopGroupMarkerEXT() { live(|driver| driver.ext_calls.push("pop".into())) }
}

functions! { suffixed:
    GetGraphicsResetStatus() -> u32 { with(|driver| driver.reset_statuses.pop_front().unwrap_or(0)) }
    GetPointerv(name: u32, value: *mut usize) {
        live(|driver| value.write(if name == GL_DEBUG_CALLBACK_FUNCTION { driver.callback.0 } else { driver.callback.1 }))
    }
    DebugMessageCallback(callback: usize, user: usize) { live(|driver| driver.callback = (callback, user)) }
    DebugMessageControl(_source: u32, ty: u32, severity: u32, count: i32, ids: *const u32, _on: u8) {
        let needs_khr = severity == GL_DEBUG_SEVERITY_NOTIFICATION || ty == GL_DEBUG_TYPE_MARKER;
        live(|driver| {
            if (needs_khr && driver.suffix == "ARB") || (count == 0 && !ids.is_null()) {
                driver.strays.push(format!("glDebugMessageControl with {ty:#X}, {severity:#X} and {count} ids"));
            }
        })
    }
    DebugMessageInsert(source: u32, ty: u32, id: u32, severity: u32, length: i32, text: *const c_char) {
        send([source, ty, id, severity], glwhy_gl::debug::callback_text(length, text).as_bytes())
    }
    GetDebugMessageLog(
        _count: u32, size: i32, sources: *mut u32, types: *mut u32, ids: *mut u32, severities: *mut u32,
        _lengths: *mut i32, texts: *mut c_char
    ) -> u32 {
        let Some((fields, text)) = live(|driver| driver.log.pop_front()) else { return 0 };
        [sources, types, ids, severities].into_iter().zip(fields).for_each(|(array, value)| array.write(value));
        write_text(&text, size, texts);
        1
    }
}

extern "system" fn stray() -> usize {
    with(|driver| driver.strays.push("a function under the wrong suffix".into()));
    0
}

extern "system" fn nothing() -> usize {
    0
}

pub fn get_proc_address(name: &str) -> *const c_void {
    let (suffix, is_withheld) = with(|driver| (driver.suffix, driver.withheld.contains(&name)));
    let name = name.trim_start_matches("gl");
    let base = ["KHR", "ARB", "EXT"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
    // `ARB_debug_output` leaves this one function without a suffix.
    let suffix = if base == "GetPointerv" && suffix == "ARB" { "" } else { suffix };
    match suffixed(base) {
        _ if is_withheld => std::ptr::null(),
        Some(function) if name[base.len()..] == *suffix => function,
        Some(_) => stray as *const c_void,
        None => plain(name).unwrap_or(nothing as *const c_void),
    }
}
