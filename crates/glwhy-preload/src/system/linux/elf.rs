//! Reads the symbols and relocations of loaded modules, from memory.
//!
//! Unlike `dlsym`, this leaves the program's `dlerror` alone. It neither allocates nor panics, since it runs below the
//! loader's frames and in processes that never use GL.

use libc::{Elf64_Phdr, Elf64_Rela, Elf64_Sym, PF_R, PF_W, PF_X, PT_DYNAMIC, PT_GNU_RELRO, PT_LOAD};
use std::ffi::{CStr, c_int, c_void};
use std::ops::Range;

const DT_PLTRELSZ: usize = 2;
const DT_HASH: usize = 4;
const DT_STRTAB: usize = 5;
const DT_SYMTAB: usize = 6;
const DT_RELA: usize = 7;
const DT_RELASZ: usize = 8;
const DT_JMPREL: usize = 23;
const DT_GNU_HASH: usize = 0x6FFF_FEF5;
const DT_RELACOUNT: usize = 0x6FFF_FFF9;
const R_X86_64_64: u32 = 1;
const R_X86_64_COPY: u32 = 5;
const R_X86_64_GLOB_DAT: u32 = 6;
const R_X86_64_JUMP_SLOT: u32 = 7;
const STT_FUNC: u8 = 2;
const PAGE: usize = 4096;

/// A loaded executable or library.
#[derive(Clone, Copy)]
pub struct Image<'a> {
    bias: usize,
    headers: &'a [Elf64_Phdr],
    /// The executable comes first in the loader's list.
    pub is_executable: bool,
    /// How many modules the process has ever loaded.
    pub loads: u64,
}

/// Where the loader puts the address of a symbol that another module defines.
pub struct Import<'a> {
    pub name: &'a CStr,
    pub slot: usize,
    /// Whether the loader may wait for the first call.
    pub is_call: bool,
    /// Whether the slot is part of a variable.
    pub is_data: bool,
}

pub struct Symbol {
    pub address: usize,
    pub is_function: bool,
}

/// The first answer that `visit` gives, in the order of loading. No module is unloaded meanwhile.
///
/// `visit` must not panic or call the loader.
pub fn find<R>(mut visit: impl FnMut(Image) -> Option<R>) -> Option<R> {
    type Step<'a> = &'a mut dyn FnMut(&libc::dl_phdr_info) -> bool;
    unsafe extern "C" fn each(info: *mut libc::dl_phdr_info, _: usize, step: *mut c_void) -> c_int {
        // SAFETY: the loader describes a live module, and `step` is the closure below.
        unsafe { (*step.cast::<Step>())(&*info).into() }
    }
    let (mut found, mut is_first) = (None, true);
    let mut step: Step = &mut |info| {
        // SAFETY: these are the headers of a live module.
        let headers = unsafe { std::slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into()) };
        let is_executable = std::mem::take(&mut is_first);
        found = visit(Image { bias: info.dlpi_addr as usize, headers, is_executable, loads: info.dlpi_adds });
        found.is_some()
    };
    // SAFETY: `each` is given the closure that it expects.
    unsafe { libc::dl_iterate_phdr(Some(each), (&raw mut step).cast()) };
    found
}

/// What `read` says of the module that holds an address.
pub fn holder<R>(address: usize, read: impl Fn(Image) -> Option<R>) -> Option<R> {
    find(|image| image.holds(address).then(|| read(image)))?
}

/// The module at this place in the loader's list.
///
/// # Safety
/// It must stay loaded while the result is used.
pub unsafe fn nth(mut index: usize) -> Option<Image<'static>> {
    find(|image| {
        let is_wanted = index == 0;
        index = index.wrapping_sub(1);
        // SAFETY: the caller's promise.
        is_wanted.then(|| unsafe { std::mem::transmute::<Image, Image<'static>>(image) })
    })
}

impl<'a> Image<'a> {
    /// Tells it from the other modules that are loaded.
    pub fn id(self) -> usize {
        self.headers.as_ptr() as usize
    }

    pub fn holds(self, address: usize) -> bool {
        self.segments(PT_LOAD, 0).any(|segment| segment.contains(&address))
    }

    pub fn holds_code(self, address: usize) -> bool {
        self.segments(PT_LOAD, PF_X).any(|segment| segment.contains(&address))
    }

    /// The address of a `ret` instruction.
    pub fn return_instruction(self) -> Option<usize> {
        // SAFETY: the segment is mapped and readable.
        self.segments(PT_LOAD, PF_X | PF_R).flatten().find(|&address| unsafe { *(address as *const u8) } == 0xC3)
    }

    /// What the module defines under this name.
    pub fn symbol(self, name: &CStr) -> Option<Symbol> {
        let (symbols, names) = self.symbol_table()?;
        // SAFETY: the loader reads these tables in the same way.
        unsafe {
            let defined = |index: u32| {
                let symbol = &*symbols.add(index as usize);
                let address = self.bias.wrapping_add(symbol.st_value as usize);
                (symbol.st_shndx != 0 && name_of(symbol, names) == name)
                    .then_some(Symbol { address, is_function: symbol.st_info & 0xF == STT_FUNC })
            };
            match self.table(DT_GNU_HASH) {
                Some(table) => find_in_gnu_hash(table as *const u32, name, defined),
                // The second word of the older table is the number of symbols.
                None => (0..*(self.table(DT_HASH)? as *const u32).add(1)).find_map(defined),
            }
        }
    }

    pub fn imports(self) -> impl Iterator<Item = Import<'a>> {
        self.relocations(&[R_X86_64_JUMP_SLOT, R_X86_64_GLOB_DAT, R_X86_64_64])
            .filter(|(relocation, symbol, _)| symbol.st_shndx == 0 && relocation.r_addend == 0)
            .map(move |(relocation, symbol, names)| Import {
                // SAFETY: the symbol and the names are those of this module.
                name: unsafe { name_of(symbol, names) },
                slot: self.bias.wrapping_add(relocation.r_offset as usize),
                is_call: relocation.r_info as u32 == R_X86_64_JUMP_SLOT,
                is_data: relocation.r_info as u32 == R_X86_64_64,
            })
    }

    /// The executable's copies of libraries' variables.
    pub fn copied_variables(self) -> impl Iterator<Item = Range<usize>> {
        self.relocations(&[R_X86_64_COPY]).map(move |(relocation, symbol, _)| {
            let start = self.bias.wrapping_add(relocation.r_offset as usize);
            start..start.wrapping_add(symbol.st_size as usize)
        })
    }

    /// Replaces an address that the loader wrote, also where it has since made the page read-only.
    ///
    /// # Safety
    /// The loader's lock must be held, and `value` must be fit to stand at `slot`.
    pub unsafe fn write(self, slot: usize, value: usize) {
        let round = |address: usize| address & !(PAGE - 1);
        let is_protected = self.segments(PT_GNU_RELRO, 0).any(|it| (round(it.start)..round(it.end)).contains(&slot));
        let is_writable = self.segments(PT_LOAD, PF_W).any(|segment| segment.contains(&slot));
        // SAFETY: the slot is aligned, so it lies in one page, which is writable while it is written.
        unsafe {
            let protect = |access| !is_protected || libc::mprotect(round(slot) as *mut c_void, PAGE, access) == 0;
            if is_writable && slot.is_multiple_of(size_of::<usize>()) && protect(libc::PROT_READ | libc::PROT_WRITE) {
                (slot as *mut usize).write_volatile(value);
                protect(libc::PROT_READ);
            }
        }
    }

    fn segments(self, kind: u32, flags: u32) -> impl Iterator<Item = Range<usize>> {
        self.headers.iter().filter(move |it| it.p_type == kind && it.p_flags & flags == flags).map(move |header| {
            let start = self.bias.wrapping_add(header.p_vaddr as usize);
            start..start.wrapping_add(header.p_memsz as usize)
        })
    }

    fn dynamic(self, tag: usize) -> Option<usize> {
        let entries = self.segments(PT_DYNAMIC, 0).flat_map(|segment| segment.step_by(size_of::<[usize; 2]>()));
        // SAFETY: the segment is mapped, and holds pairs of words.
        let entries = entries.map(|address| unsafe { *(address as *const [usize; 2]) });
        entries.take_while(|entry| entry[0] != 0).find(|entry| entry[0] == tag).map(|entry| entry[1])
    }

    /// The loader adds the bias to these entries, unless the segment is read-only.
    fn table(self, tag: usize) -> Option<usize> {
        let value = self.dynamic(tag)?;
        [value, value.wrapping_add(self.bias)].into_iter().find(|&address| self.holds(address))
    }

    fn symbol_table(self) -> Option<(*const Elf64_Sym, usize)> {
        Some((self.table(DT_SYMTAB)? as *const Elf64_Sym, self.table(DT_STRTAB)?))
    }

    /// Each with its symbol and the table of names.
    fn relocations(self, kinds: &'static [u32]) -> impl Iterator<Item = (&'a Elf64_Rela, &'a Elf64_Sym, usize)> {
        let list = |table, size| {
            let count = self.dynamic(size)? / size_of::<Elf64_Rela>();
            // SAFETY: the loader has read as many.
            Some(unsafe { std::slice::from_raw_parts(self.table(table)? as *const Elf64_Rela, count) })
        };
        // Those that need no symbol come first, and are most of them.
        let of_data = list(DT_RELA, DT_RELASZ).and_then(|all| all.get(self.dynamic(DT_RELACOUNT).unwrap_or(0)..));
        let (all, table) = (of_data.into_iter().chain(list(DT_JMPREL, DT_PLTRELSZ)).flatten(), self.symbol_table());
        all.filter(move |relocation| kinds.contains(&(relocation.r_info as u32))).filter_map(move |relocation| {
            let (symbols, names) = table?;
            // SAFETY: a relocation's index is one of its module's table.
            Some((relocation, unsafe { &*symbols.add((relocation.r_info >> 32) as usize) }, names))
        })
    }
}

unsafe fn name_of<'a>(symbol: &Elf64_Sym, names: usize) -> &'a CStr {
    // SAFETY: the caller gives the table that the symbol's name is in.
    unsafe { CStr::from_ptr(names.wrapping_add(symbol.st_name as usize) as *const _) }
}

/// The table holds four counts, a Bloom filter of 64-bit words, the buckets, and a hash for each symbol.
unsafe fn find_in_gnu_hash<R>(table: *const u32, name: &CStr, matches: impl Fn(u32) -> Option<R>) -> Option<R> {
    let hash = name.to_bytes().iter().fold(5381u32, |hash, &byte| hash.wrapping_mul(33).wrapping_add(byte.into()));
    // SAFETY: the caller gives such a table. The last hash of each bucket is odd.
    unsafe {
        let [bucket_count, first_symbol, filter_words, _] = *table.cast::<[u32; 4]>();
        let buckets = table.add(4).add(filter_words as usize).add(filter_words as usize);
        let mut index = Some(*buckets.add(hash.checked_rem(bucket_count)? as usize)).filter(|&index| index != 0)?;
        loop {
            let stored = *buckets.add(bucket_count as usize).add(index.checked_sub(first_symbol)? as usize);
            let found = (stored | 1 == hash | 1).then(|| matches(index)).flatten();
            if found.is_some() || stored & 1 != 0 {
                return found;
            }
            index = index.checked_add(1)?;
        }
    }
}
