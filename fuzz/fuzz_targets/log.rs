//! No info log makes the parser panic, bare or as a program printed it.
#![no_main]

use glwhy_glsl::{bare_log, parse_log};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    parse_log(bytes);
    parse_log(bare_log(&String::from_utf8_lossy(bytes)).as_bytes());
});
