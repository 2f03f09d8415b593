//! Unpacks the embedded preload library. The copy outlasts the run, as a child that has it loaded may.

use crate::preload;
use anyhow::anyhow;
use glwhy_protocol::PRELOAD_NAME;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The path of a whole copy, in a folder of this user's.
pub fn unpack() -> anyhow::Result<PathBuf> {
    let own_data = env::var_os("LOCALAPPDATA").map(PathBuf::from).filter(|path| path.is_absolute());
    let mut refusals = Vec::new();
    for folder in own_data.into_iter().chain([env::temp_dir()]).map(|parent| parent.join("glwhy")) {
        match unpack_into(&folder) {
            Ok(library) => return Ok(library),
            Err(error) => refusals.push(format!("{}: {error}", folder.display())),
        }
    }
    Err(anyhow!("cannot unpack glwhy's DLL; set TMP to another folder ({})", refusals.join("; ")))
}

/// Each build has a folder, since the `glwhy` library finds the DLL by its name.
fn unpack_into(folder: &Path) -> io::Result<PathBuf> {
    let own = folder.join(format!("{PRELOAD_NAME}-{}", preload::HASH));
    fs::create_dir_all(&own)?;
    let library = own.join(PRELOAD_NAME).with_extension("dll");
    if preload::unpack_to(&library)? {
        preload::remove_old_copies(folder);
    }
    Ok(library)
}
