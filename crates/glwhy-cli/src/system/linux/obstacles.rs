//! What can keep glwhy from seeing the GL calls of a program.

use object::{Object, ObjectSection};
use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

pub const USUAL_REASONS: &str = "may have ended before it made a context, or use Vulkan or a software renderer; or its GL \
    calls come from a child that is static, 32-bit, setuid, sandboxed or started without LD_PRELOAD";

/// What the program's file shows, if anything.
pub fn obstacle(path: &Path) -> Option<&'static str> {
    let file = File::open(path).ok()?;
    // SAFETY: the map is only read, and a program's file is not written while it is in use.
    let map = unsafe { memmap2::Mmap::map(&file) }.ok()?;
    let object = object::File::parse(&*map).ok()?;
    let metadata = file.metadata().ok()?;
    // SAFETY: neither call has preconditions.
    let (user, group) = unsafe { (libc::getuid(), libc::getgid()) };
    let changes_identity = (metadata.mode() & libc::S_ISUID != 0 && metadata.uid() != user)
        || (metadata.mode() & libc::S_ISGID != 0 && metadata.gid() != group);
    let names = object.section_by_name(".dynstr").and_then(|section| section.data().ok()).unwrap_or_default();
    let needs = |library: &str| names.split(|&byte| byte == 0).any(|name| name.starts_with(library.as_bytes()));
    if object.is_64() != cfg!(target_pointer_width = "64") {
        Some(if object.is_64() {
            "is a 64-bit program, and this glwhy is not"
        } else {
            "is a 32-bit program, and this glwhy is not"
        })
    } else if changes_identity {
        Some("is setuid or setgid, so Linux does not let glwhy into it; run a plain copy")
    } else if object.section_by_name(".text").is_some() && object.section_by_name(".interp").is_none() {
        Some("is linked statically, so glwhy cannot be loaded into it; link it dynamically")
    } else if needs("libvulkan.") {
        Some("uses Vulkan, which glwhy does not check; use the Vulkan validation layers")
    } else {
        None
    }
}
