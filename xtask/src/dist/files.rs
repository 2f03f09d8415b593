//! Work on files and folders that needs no program of one system.

use crate::shell;
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub fn fresh_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}

/// Where the product of this name goes.
pub fn product(name: &str) -> Result<PathBuf> {
    let path = shell::target().join("dist").join(name);
    make_parent(&path)?;
    Ok(path)
}

fn make_parent(path: &Path) -> Result<()> {
    Ok(fs::create_dir_all(path.parent().context("a file has no folder")?)?)
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    make_parent(path)?;
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

/// Copies a file, or a folder with all its files.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        return list(from)?.iter().try_for_each(|name| copy(&from.join(name), &to.join(name)));
    }
    make_parent(to)?;
    fs::copy(from, to).map(drop).with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))
}

/// The files under a folder, in a fixed order, by their paths from it with forward slashes.
pub fn list(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(folder)?.to_str().context("a file's name is not UTF-8")?;
            names.push(name.replace(std::path::MAIN_SEPARATOR, "/"));
        }
    }
    Ok(names)
}
