//! The C programs in `programs/`, built for Windows. For any other target there are none.

use std::fs;
use std::path::{self, Path, PathBuf};

/// The forms of debug information that were built: `pdb` and `dwarf` on Linux, and the one compiler's on Windows.
pub fn debug_forms() -> impl Iterator<Item = &'static str> {
    env!("DEBUG_FORMS").split_whitespace()
}

/// A program or DLL, such as `scene.exe`.
pub fn built(name: &str) -> PathBuf {
    built_with(debug_forms().next().expect("the target is not Windows"), name)
}

/// The same in one of the [`debug_forms`]. `build.rs` lists those that exist in each.
pub fn built_with(form: &str, name: &str) -> PathBuf {
    // Under Wine, this gives the path of the build machine a drive.
    path::absolute(Path::new(env!("OUT_DIR")).join(form).join(name)).expect("the path is not empty")
}

/// The number of the one line of a source file that ends with this text.
pub fn line_ending(file: &str, text: &str) -> u32 {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("programs").join(file);
    let source = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let lines: Vec<_> = (1..).zip(source.lines()).filter(|(_, line)| line.ends_with(text)).collect();
    assert_eq!(lines.len(), 1, "{text:?} must end exactly one line of {file}: {lines:?}");
    lines[0].0
}
