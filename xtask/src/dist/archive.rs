//! The whole tree in one file, to unpack anywhere.

use super::{Platform, Tree, files};
use crate::shell;
use anyhow::Result;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use zip::write::SimpleFileOptions;
use zip::{DateTime, System, ZipWriter};

/// Writes `glwhy-VERSION-TARGET.tar.gz` or `.zip`, and returns its path.
pub fn write(tree: &Tree) -> Result<PathBuf> {
    let folder = tree.parent.path();
    if tree.platform == Platform::Windows {
        let archive = files::product(&format!("{}.zip", tree.name))?;
        zip(&archive, folder, &files::list(folder)?, None)?;
        return Ok(archive);
    }
    let archive = files::product(&format!("{}.tar.gz", tree.name))?;
    let mut tar = shell::command("tar");
    tar.args(["--sort=name", "--owner=0", "--group=0", "--numeric-owner", "-czf"]).arg(&archive);
    shell::run(tar.arg("-C").arg(folder).arg(&tree.name))?;
    Ok(archive)
}

/// Packs the named files of `folder` in that order, with the same dates and modes on every system.
pub fn zip(archive: &Path, folder: &Path, names: &[String], executable: Option<&str>) -> Result<()> {
    let mut writer = ZipWriter::new(io::BufWriter::new(File::create(archive)?));
    let options = SimpleFileOptions::default().system(System::Unix).last_modified_time(DateTime::default());
    for name in names {
        writer.start_file(name, options.unix_permissions(if executable == Some(name) { 0o755 } else { 0o644 }))?;
        io::copy(&mut File::open(folder.join(name))?, &mut writer)?;
    }
    Ok(writer.finish()?.flush()?)
}
