//! Reads and changes the export and import tables of a loaded module.

use object::LittleEndian as Le;
use object::pe::{
    IMAGE_DIRECTORY_ENTRY_EXPORT, IMAGE_DIRECTORY_ENTRY_IMPORT, IMAGE_SCN_MEM_EXECUTE, ImageDosHeader, ImageNtHeaders64,
};
use object::read::pe::{DataDirectories, ExportTable, ImageNtHeaders, ImageThunkData, ImportTable, SectionTable};
use std::ops::Range;
use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_FREE, MEM_RESERVE, MEMORY_BASIC_INFORMATION, PAGE_EXECUTE, PAGE_EXECUTE_READ,
    PAGE_EXECUTE_READWRITE, PAGE_GUARD, PAGE_NOACCESS, PAGE_READWRITE, VirtualAlloc, VirtualProtect, VirtualQuery,
};

pub struct Image<'a> {
    bytes: &'a [u8],
    directories: DataDirectories<'a>,
    sections: SectionTable<'a>,
}

/// An entry of either table.
pub struct Entry<'a> {
    /// `None` for an import by number.
    pub name: Option<&'a [u8]>,
    /// Where the table has the address: four bytes from the module's start for an export, and eight whole for an import.
    pub slot: usize,
    pub address: usize,
}

impl<'a> Image<'a> {
    /// `None` for one that holds no 64-bit code, as a .NET program may not.
    ///
    /// # Safety
    /// These must be the addresses of a module that stays loaded for `'a`.
    pub unsafe fn at(addresses: &Range<usize>) -> Option<Self> {
        // A module that guards itself may have closed some of its pages.
        let is_open =
            |it: &MEMORY_BASIC_INFORMATION| it.State == MEM_COMMIT && it.Protect & (PAGE_NOACCESS | PAGE_GUARD) == 0;
        let next =
            |&at: &usize| region_at(at).filter(|it| at < addresses.end && is_open(it)).map(|it| at + it.RegionSize);
        let end = std::iter::successors(Some(addresses.start), next).last()?.min(addresses.end);
        // SAFETY: the caller's promise, and these pages can be read.
        let bytes = unsafe { std::slice::from_raw_parts(addresses.start as *const u8, end - addresses.start) };
        let mut offset = ImageDosHeader::parse(bytes).ok()?.nt_headers_offset().into();
        let (headers, directories) = ImageNtHeaders64::parse(bytes, &mut offset).ok()?;
        Some(Self { bytes, directories, sections: headers.sections(bytes, offset).ok()? })
    }

    /// Those that have a name, without variables and those that are forwarded to another module.
    pub fn exported_functions(&self) -> Option<Vec<Entry<'a>>> {
        let (start, size) = self.directories.get(IMAGE_DIRECTORY_ENTRY_EXPORT)?.address_range();
        let table = ExportTable::parse(self.bytes.get(start as usize..)?.get(..size as usize)?, start).ok()?;
        let function = |(name, index): (u32, u16)| {
            let slot = table.addresses().get(usize::from(index))?;
            let offset = Some(slot.get(Le)).filter(|&offset| !table.is_forward(offset))?;
            let is_code =
                self.sections.section_containing(offset)?.characteristics.get(Le) & IMAGE_SCN_MEM_EXECUTE != 0;
            let (name, address) = (table.name_from_pointer(name).ok(), self.bytes.as_ptr() as usize + offset as usize);
            is_code.then(|| Entry { name, slot: std::ptr::from_ref(slot) as usize, address })
        };
        Some(table.name_iter().filter_map(function).collect())
    }

    pub fn imports(&self) -> Option<Vec<Entry<'a>>> {
        let table =
            ImportTable::new(self.bytes, 0, self.directories.get(IMAGE_DIRECTORY_ENTRY_IMPORT)?.address_range().0);
        let (mut descriptors, mut imports) = (table.descriptors().ok()?, Vec::new());
        while let Ok(Some(descriptor)) = descriptors.next() {
            let first = descriptor.first_thunk.get(Le);
            let (mut bound, mut wanted) = (table.thunks(first).ok()?, descriptor.original_first_thunk.get(Le));
            let mut slot = self.bytes.as_ptr() as usize + first as usize;
            while let Ok(Some(address)) = bound.next::<ImageNtHeaders64>() {
                imports.push(Entry { name: name_at(&table, wanted), slot, address: address.raw() as usize });
                (slot, wanted) = (slot + 8, if wanted == 0 { 0 } else { wanted + 8 });
            }
        }
        Some(imports)
    }
}

/// Some linkers leave out the list of names, and then `place` is 0.
fn name_at<'a>(table: &ImportTable<'a>, place: u32) -> Option<&'a [u8]> {
    let entry = table.thunks(Some(place).filter(|&place| place != 0)?).ok()?.get::<ImageNtHeaders64>(0).ok()?;
    (!entry.is_ordinal()).then(|| table.hint_name(entry.address()).ok()).flatten().map(|(_, name)| name)
}

/// Writes to a slot of either table. False if the system forbids it.
///
/// # Safety
/// The program must be able to use `value` in place of what is there.
pub unsafe fn write<T>(slot: usize, value: T) -> bool {
    const EXECUTABLE: u32 = PAGE_EXECUTE | PAGE_EXECUTE << 1 | PAGE_EXECUTE << 2 | PAGE_EXECUTE << 3;
    // A table may share its page with code that another thread is running.
    let is_code = region_at(slot).is_some_and(|region| region.Protect & EXECUTABLE != 0);
    let (writable, mut earlier) = (if is_code { PAGE_EXECUTE_READWRITE } else { PAGE_READWRITE }, 0);
    // SAFETY: the caller's promise.
    unsafe {
        let is_open = VirtualProtect(slot as _, size_of::<T>(), writable, &mut earlier) != 0;
        if is_open {
            (slot as *mut T).write_unaligned(value);
            VirtualProtect(slot as _, size_of::<T>(), earlier, &mut earlier);
        }
        is_open
    }
}

/// The addresses of new code that jumps to each of `targets`, near enough above a module for its export table.
pub fn jumps_above(module: &Range<usize>, targets: &[usize]) -> Option<Vec<usize>> {
    /// `jmp [rip + 2]`, which the address follows.
    const JUMP: [u8; 8] = [0xFF, 0x25, 2, 0, 0, 0, 0xCC, 0xCC];
    let code: Vec<u8> = targets.iter().flat_map(|target| [JUMP, target.to_le_bytes()]).flatten().collect();
    let start = allocate_in(module.end..module.start + i32::MAX as usize, code.len())?;
    // SAFETY: the memory is new, and has room for the code.
    let is_ready = unsafe {
        (start as *mut u8).copy_from(code.as_ptr(), code.len());
        VirtualProtect(start as _, code.len(), PAGE_EXECUTE_READ, &mut 0) != 0
    };
    is_ready.then(|| (start..).step_by(2 * JUMP.len()).take(targets.len()).collect())
}

fn allocate_in(range: Range<usize>, size: usize) -> Option<usize> {
    const GRANULE: usize = 64 << 10;
    let mut address = range.start.next_multiple_of(GRANULE);
    while address + size <= range.end {
        let region = region_at(address)?;
        // SAFETY: the call fails where any of the memory is in use.
        let take = || unsafe { VirtualAlloc(address as _, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE) };
        if region.State == MEM_FREE && !take().is_null() {
            return Some(address);
        }
        address = (address + region.RegionSize).next_multiple_of(GRANULE);
    }
    None
}

fn region_at(address: usize) -> Option<MEMORY_BASIC_INFORMATION> {
    let mut region = MEMORY_BASIC_INFORMATION::default();
    // SAFETY: the description is plain data of the size given.
    (unsafe { VirtualQuery(address as _, &mut region, size_of_val(&region)) } != 0).then_some(region)
}
