//! Functions and lines from a Windows module, with its PDB or its DWARF. Addresses are relative to the module's start.
//!
//! On Windows an open or mapped file stops the linker from writing it, so files are copied into memory and closed.

mod functions;
mod pdb;

use crate::resolve::{Module, dwarf};
use addr2line::{LoaderReader, gimli};
use functions::Functions;
use glwhy_report::Frame;
use object::read::pe::PeFile64;
use object::{Object, ObjectSection};
use pdb::{Pdb, PdbFile};
use std::fs;
use std::path::Path;
use std::time::SystemTime;

/// Of the modules that are copied before anything in them is asked for.
pub const MOST_HELD: usize = 24;
/// A larger module or PDB is read only when it is needed.
const LARGEST_HELD: u64 = 24 << 20;

/// A copy of the build that was loaded.
pub struct Held {
    bytes: Vec<u8>,
    modified: SystemTime,
    pdb: Option<PdbFile>,
}

impl Held {
    pub fn take(module: &Module) -> Option<Self> {
        fs::metadata(&module.path).ok().filter(|file| file.len() <= LARGEST_HELD)?;
        Self::read(module)
    }

    fn read(module: &Module) -> Option<Self> {
        let path = Path::new(&module.path);
        let bytes = fs::read(path).ok()?;
        // The time is taken after the bytes, so that a build in between cannot pass for the older one.
        let modified = fs::metadata(path).ok()?.modified().ok()?;
        if module.build.modified.is_some_and(|loaded| loaded != modified) {
            return None;
        }
        let object = PeFile64::parse(&*bytes).ok()?;
        let pdb = object.pdb_info().ok().flatten().and_then(|record| PdbFile::find(path, &record, LARGEST_HELD));
        Some(Self { bytes, modified, pdb })
    }
}

type DwarfContext<'a> = addr2line::Context<LoaderReader<'a>>;

self_cell::self_cell! {
    struct Dwarf {
        owner: Vec<u8>,
        #[not_covariant]
        dependent: DwarfContext,
    }
}

impl Dwarf {
    fn parse(module: Vec<u8>) -> Option<Self> {
        let dwarf = Self::try_new(module, |module| {
            let object = PeFile64::parse(&**module).ok().filter(|object| object.has_debug_symbols()).ok_or(())?;
            let section = |id: gimli::SectionId| {
                let data = object.section_by_name(id.name()).map_or(Ok(&[][..]), |section| section.data());
                data.map(|data| LoaderReader::new(data, gimli::RunTimeEndian::Little))
            };
            DwarfContext::from_dwarf(gimli::Dwarf::load(section).map_err(drop)?).map_err(drop)
        });
        dwarf.ok()
    }

    fn frames(&self, address: u64) -> Option<Vec<Frame>> {
        self.with_dependent(|_, context| context.find_frames(address).skip_all_loads().ok().map(dwarf::frames))
    }
}

pub struct SymbolFile {
    modified: SystemTime,
    functions: Functions,
    /// A module has both where its objects came from two compilers.
    pdb: Option<Pdb>,
    dwarf: Option<Dwarf>,
    /// DWARF's addresses count from where the linker meant the module to be.
    preferred_start: u64,
}

impl SymbolFile {
    pub fn open(module: &Module, held: Option<Held>) -> Option<Self> {
        let Held { bytes, modified, pdb } = held.or_else(|| Held::read(module))?;
        let object = PeFile64::parse(&*bytes).ok()?;
        let (functions, preferred_start) = (Functions::of(&object), object.relative_address_base());
        Some(Self { modified, functions, pdb: pdb.and_then(Pdb::parse), dwarf: Dwarf::parse(bytes), preferred_start })
    }

    pub fn modified(&self) -> Option<SystemTime> {
        Some(self.modified)
    }

    pub fn debug_frames(&mut self, address: u64) -> Vec<Frame> {
        let from_dwarf = self.dwarf.as_ref().and_then(|dwarf| dwarf.frames(self.preferred_start.checked_add(address)?));
        let from_pdb = || self.pdb.as_ref()?.frames(address.try_into().ok()?, &self.functions);
        from_dwarf.filter(|frames| !frames.is_empty()).or_else(from_pdb).unwrap_or_default()
    }

    pub fn function_at(&self, address: u64) -> Option<String> {
        self.functions.name_at(address.try_into().ok()?)
    }
}
