//! What can keep glwhy from seeing the GL calls of a program.

use object::pe::IMAGE_DIRECTORY_ENTRY_COM_DESCRIPTOR;
use object::read::pe::PeFile32;
use object::{Architecture, Object};
use std::fs::File;
use std::path::Path;

pub const USUAL_REASONS: &str = "may have ended before it made a context, or use Direct3D, Vulkan or a software renderer; \
    or its GL calls come from a process that is 32-bit, sandboxed, or started by another program such as Steam; or \
    security software kept glwhy's DLL out";

/// What to do where Windows does not let glwhy into a process.
pub const IF_REFUSED: &str = "if security or anti-cheat software guards it, allow glwhy there or use the glwhy library";

/// What the program's file shows, if anything.
pub fn obstacle(path: &Path) -> Option<&'static str> {
    // SAFETY: the map is only read, and Windows does not let a mapped file shrink.
    let map = unsafe { memmap2::Mmap::map(&File::open(path).ok()?) }.ok()?;
    let object = object::File::parse(&*map).ok()?;
    // A .NET program for any processor has a 32-bit header, and runs as 64-bit.
    let is_managed =
        PeFile32::parse(&*map).is_ok_and(|it| it.data_directory(IMAGE_DIRECTORY_ENTRY_COM_DESCRIPTOR).is_some());
    let imports = object.imports().unwrap_or_default();
    let needs = |library: &str| imports.iter().any(|it| it.library().eq_ignore_ascii_case(library.as_bytes()));
    match object.architecture() {
        Architecture::I386 if !is_managed => Some(
            "is a 32-bit program, and glwhy watches only 64-bit ones; build it for x64 (in Visual Studio, not x86 or Win32)",
        ),
        Architecture::Aarch64 => Some("is a program for ARM64, and glwhy watches only those for x64; build it for x64"),
        _ if needs("vulkan-1.dll") => Some("uses Vulkan, which glwhy does not check; use the Vulkan validation layers"),
        _ => None,
    }
}
