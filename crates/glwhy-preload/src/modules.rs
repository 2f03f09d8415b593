//! Tells the command which file each address of a call stack belongs to, also after a library has been unloaded.

use crate::libraries;
use glwhy_protocol::events::{Build, Event};
use std::ffi::{CString, c_int, c_void};
use std::fs;
use std::ops::Range;
use std::path::PathBuf;

/// The modules that the command has been told of and that are still loaded.
#[derive(Default)]
pub struct Described(Vec<(Range<u64>, CString)>);

fn addresses(module: &libraries::Module) -> Range<u64> {
    module.start as u64..module.end as u64
}

impl Described {
    /// The events that describe the modules of these addresses, where that has not been done.
    pub fn add(&mut self, stack: &[u64]) -> Vec<Event> {
        let is_unknown = |address: &&u64| !self.0.iter().any(|(range, _)| range.contains(address));
        let unknown: Vec<_> = stack.iter().filter(is_unknown).collect();
        let mut events = Vec::new();
        for module in if unknown.is_empty() { Vec::new() } else { libraries::loaded() } {
            let range = addresses(&module);
            if unknown.iter().any(|address| range.contains(address)) {
                let name = module.path.to_string_lossy();
                let path = PathBuf::from(if name.is_empty() { "/proc/self/exe" } else { &name });
                let modified = fs::metadata(&path).and_then(|file| file.modified()).ok();
                events.push(Event::Module {
                    path: fs::canonicalize(&path).unwrap_or(path).to_string_lossy().into_owned(),
                    start: range.start,
                    end: range.end,
                    bias: module.bias as u64,
                    build: Build { id: build_id(module.bias), modified },
                });
                self.0.push((range, module.path));
            }
        }
        events
    }

    /// Forgets the modules that are not among those loaded, and gives their addresses.
    pub fn remove_unloaded(&mut self) -> Vec<Range<u64>> {
        let loaded = libraries::loaded();
        let is_gone = |(range, path): &mut (Range<u64>, CString)| {
            !loaded.iter().any(|module| addresses(module) == *range && module.path == *path)
        };
        self.0.extract_if(.., is_gone).map(|(range, _)| range).collect()
    }
}

/// Read from memory, since the file may be a later build by now. Empty if the module has none.
fn build_id(bias: usize) -> Vec<u8> {
    type Search = (usize, Vec<Vec<u8>>);
    // No guard can catch a panic in here, below the loader's frame, so it only copies.
    unsafe extern "C" fn copy_notes(info: *mut libc::dl_phdr_info, _: usize, search: *mut c_void) -> c_int {
        // SAFETY: the loader describes a live module, and notes are read only where a readable segment holds them.
        unsafe {
            let (info, (bias, notes)) = (&*info, &mut *search.cast::<Search>());
            if info.dlpi_addr as usize != *bias {
                return 0;
            }
            let headers = std::slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into());
            let end = |header: &libc::Elf64_Phdr| header.p_vaddr.saturating_add(header.p_memsz);
            for note in headers.iter().filter(|header| header.p_type == libc::PT_NOTE) {
                let mut readable =
                    headers.iter().filter(|it| it.p_type == libc::PT_LOAD && it.p_flags & libc::PF_R != 0);
                if readable.any(|segment| segment.p_vaddr <= note.p_vaddr && end(note) <= end(segment)) {
                    let start = bias.wrapping_add(note.p_vaddr as usize) as *const u8;
                    notes.push(std::slice::from_raw_parts(start, note.p_memsz as usize).to_vec());
                }
            }
        }
        1
    }
    let mut search: Search = (bias, Vec::new());
    // SAFETY: `copy_notes` is given the pair that it expects.
    unsafe { libc::dl_iterate_phdr(Some(copy_notes), (&raw mut search).cast()) };
    search.1.iter().find_map(|notes| id_among(notes)).unwrap_or_default().to_vec()
}

/// A note is the length of its name, the length of its contents, its type, and then those two, each padded to 4 bytes.
fn id_among(mut notes: &[u8]) -> Option<&[u8]> {
    const GNU_BUILD_ID: usize = 3;
    loop {
        let (header, rest) = notes.split_first_chunk::<12>()?;
        let [name_length, length, kind] = [0, 1, 2].map(|at| u32::from_ne_bytes(header.as_chunks().0[at]) as usize);
        let (name, rest) = rest.split_at_checked(name_length.next_multiple_of(4))?;
        if kind == GNU_BUILD_ID && name == b"GNU\0" {
            return rest.get(..length);
        }
        notes = rest.get(length.next_multiple_of(4)..)?;
    }
}
