//! A module's functions, without debug info.
//!
//! COFF symbols and exports have no sizes, and the nearest one is often another function's. But every function that
//! makes a call is in the table for unwinding, which gives its start and end.

use msvc_demangler::DemangleFlags;
use object::pe::{IMAGE_DIRECTORY_ENTRY_EXCEPTION, IMAGE_FILE_MACHINE_AMD64, ImageRuntimeFunctionEntry};
use object::read::pe::PeFile64;
use object::{LittleEndian, Object, ObjectSymbol, SymbolKind};
use std::collections::HashMap;
use std::ops::Range;

pub struct Functions {
    /// In order of address.
    extents: Vec<Range<u32>>,
    /// By start. `None` where the linker has folded several functions into one.
    names: HashMap<u32, Option<String>>,
}

impl Functions {
    pub fn of(module: &PeFile64) -> Self {
        let symbols = module.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text);
        let symbols = symbols.filter_map(|symbol| Some((symbol.address(), symbol.name_bytes().ok()?)));
        let exports = module.exports().unwrap_or_default().into_iter().map(|export| (export.address(), export.name()));
        let mut names = HashMap::new();
        for (address, name) in symbols.chain(exports) {
            let Ok(start) = u32::try_from(address.wrapping_sub(module.relative_address_base())) else { continue };
            let name = String::from_utf8_lossy(name);
            names.entry(start).or_insert_with(|| Some(name.to_string())).take_if(|known| *known != name);
        }
        Self { extents: extents(module).unwrap_or_default(), names }
    }

    pub fn start_of(&self, address: u32) -> Option<u32> {
        let after = self.extents.partition_point(|extent| extent.start <= address);
        self.extents[..after].last().filter(|extent| extent.contains(&address)).map(|extent| extent.start)
    }

    pub fn name_at(&self, address: u32) -> Option<String> {
        self.names.get(&self.start_of(address)?)?.as_deref().map(demangled)
    }
}

fn extents(module: &PeFile64) -> Option<Vec<Range<u32>>> {
    // Other processors' entries have another form.
    if module.nt_headers().file_header.machine.get(LittleEndian) != IMAGE_FILE_MACHINE_AMD64 {
        return None;
    }
    let table = module.data_directory(IMAGE_DIRECTORY_ENTRY_EXCEPTION)?;
    let bytes = table.data(module.data(), &module.section_table()).ok()?;
    let entries: &[ImageRuntimeFunctionEntry] = object::pod::slice_from_all_bytes(bytes).ok()?;
    Some(entries.iter().map(|it| it.begin_address.get(LittleEndian)..it.end_address.get(LittleEndian)).collect())
}

/// From Microsoft's, GCC's or Rust's form.
pub fn demangled(name: &str) -> String {
    msvc_demangler::demangle(name, DemangleFlags::NAME_ONLY)
        .unwrap_or_else(|_| addr2line::demangle_auto(name.into(), None).into_owned())
}
