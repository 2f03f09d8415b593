//! The resolvers on this test's own program and its PDB, and on copies of those.
#![cfg(windows)]

use glwhy_collect::{FileResolver, InProcessResolver, Module, Resolver};
use glwhy_report::Frame;
use object::Object;
use std::fs;
use std::os::windows::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

/// The return addresses of the callers, innermost first.
#[inline(never)]
fn callers() -> Vec<u64> {
    let mut addresses = Vec::new();
    backtrace::trace(|frame| {
        addresses.push(frame.ip() as u64);
        true
    });
    addresses
}

#[inline(always)]
fn inlined() -> (Vec<u64>, u32) {
    (callers(), line!())
}

/// The address of a call in `inlined`, with its line, the line that `inlined` was called from, and its module.
#[inline(never)]
fn call() -> (u64, [u32; 2], Module) {
    let ((addresses, inner), outer) = (inlined(), line!());
    let mut resolver = InProcessResolver::default();
    let address = addresses.into_iter().find(|&address| lines(&resolver.resolve(address, None)).contains(&outer));
    let address = address.expect("one of the callers is this function");
    (address, [inner, outer], resolver.module_at(address).unwrap())
}

fn lines(frames: &[Frame]) -> Vec<u32> {
    let own =
        frames.iter().filter(|frame| frame.file.as_ref().is_some_and(|file| file.ends_with("windows_modules.rs")));
    own.filter_map(|frame| frame.line).collect()
}

/// Copies the program, after a change, and its PDB into a folder. Returns the module and the paths of both.
fn copy(module: &Module, folder: &Path, change: impl FnOnce(&mut [u8])) -> (Module, [PathBuf; 2]) {
    let (program, pdb) = (folder.join("ゲーム 1.exe"), folder.join("ゲーム 1.pdb"));
    let mut bytes = fs::read(&module.path).unwrap();
    // Else the original would be found at the path that the program records.
    let recorded = object::File::parse(&*bytes).unwrap().pdb_info().unwrap().unwrap().path().as_ptr_range();
    let end = recorded.end.addr() - bytes.as_ptr().addr();
    bytes[end - 1] = b'_';
    change(&mut bytes);
    fs::write(&program, bytes).unwrap();
    fs::copy(Path::new(&module.path).with_extension("pdb"), &pdb).unwrap();
    let mut copied = Module { path: program.display().to_string(), ..module.clone() };
    copied.build.modified = fs::metadata(&program).unwrap().modified().ok();
    (copied, [program, pdb])
}

#[test]
fn a_pdb_gives_inlined_frames() {
    let (address, expected, module) = call();
    let frames = FileResolver::default().resolve(address, Some(&module));
    assert_eq!(lines(&frames), expected);
    assert!(frames[1].function.as_ref().unwrap().ends_with("call"), "{frames:?}");
}

#[test]
fn a_pdb_of_another_build_is_not_used() {
    let (address, _, module) = call();
    // The GUID and then the age come just before the path.
    for distance in [20, 4] {
        let folder = tempfile::tempdir().unwrap();
        let (copied, _) = copy(&module, folder.path(), |bytes| {
            let path = object::File::parse(&*bytes).unwrap().pdb_info().unwrap().unwrap().path().as_ptr();
            bytes[path.addr() - bytes.as_ptr().addr() - distance] ^= 0x40;
        });
        assert!(lines(&FileResolver::default().resolve(address, Some(&copied))).is_empty());
    }
}

#[test]
fn a_damaged_pdb_or_a_newer_module_gives_no_line() {
    let (folder, (address, _, module)) = (tempfile::tempdir().unwrap(), call());
    let (mut copied, [_, pdb]) = copy(&module, folder.path(), |_| {});
    let modified = copied.build.modified.replace(std::time::UNIX_EPOCH);
    assert_eq!(FileResolver::default().resolve(address, Some(&copied)), []);
    copied.build.modified = modified;
    fs::File::options().write(true).open(pdb).unwrap().set_len(100_000).unwrap();
    assert!(lines(&FileResolver::default().resolve(address, Some(&copied))).is_empty());
}

#[test]
fn files_can_be_built_again_and_the_lines_stay_those_of_the_build_that_ran() {
    let (folder, (address, expected, module)) = (tempfile::tempdir().unwrap(), call());
    let (copied, files) = copy(&module, folder.path(), |_| {});
    let [mut early, mut late] = [FileResolver::default(), FileResolver::default()];
    assert_eq!(lines(&early.resolve(address, Some(&copied))), expected);
    late.prepare(&copied);
    for file in files {
        // As a linker opens it.
        fs::File::options().write(true).truncate(true).share_mode(0).open(file).unwrap();
    }
    assert_eq!(lines(&late.resolve(address, Some(&copied))), expected);
}

#[test]
fn an_export_names_only_its_own_function() {
    let mut resolver = InProcessResolver::default();
    let is_in_kernel32 = |module: Module| module.path.to_lowercase().ends_with("kernel32.dll");
    let start =
        callers().into_iter().rfind(|&address| resolver.module_at(address).is_some_and(is_in_kernel32)).unwrap();
    let mut name_at = |address| resolver.resolve(address, None).pop().unwrap().function;
    assert_eq!(name_at(start).as_deref(), Some("BaseThreadInitThunk"));
    let with_that_name = (start..start + 0x1000).filter(|&it| name_at(it).as_deref() == Some("BaseThreadInitThunk"));
    assert!(with_that_name.count() < 0x100);
}
