//! The id that the linker gave a module.

use std::ffi::{c_int, c_void};

/// Read from memory, since the file may be a later build by now. Empty if the module has none.
pub fn build_id(bias: usize) -> Vec<u8> {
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
