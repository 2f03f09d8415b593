//! The licences of other people's code inside the binaries.

use super::{Platform, crates, files};
use crate::shell;
use anyhow::{Context, Result};
use std::fs;
use std::path::Path;

const MINGW_LICENCE: &str = "/usr/share/doc/mingw-w64-x86-64-dev/copyright";

/// Writes a folder of licence files for each part, and `LIST.txt`.
pub fn collect(platform: Platform, folder: &Path) -> Result<()> {
    let linked = crates::crates_under(&["glwhy-cli", "glwhy-preload", "glwhy-c"], platform)?;
    let query = ["metadata", "--locked", "--format-version=1", "--filter-platform", platform.target()];
    let metadata: serde_json::Value = serde_json::from_str(&shell::read(shell::cargo().args(query))?)?;
    let mut list = String::new();
    for package in metadata["packages"].as_array().context("cargo metadata lists no packages")? {
        let [name, version, licence, manifest] =
            ["name", "version", "license", "manifest_path"].map(|key| package[key].as_str().unwrap_or_default());
        if !package["source"].is_null() && linked.contains(&(name.into(), version.into())) {
            list += &format!("{name} {version}: {licence}\n");
            copy_licence_files(&Path::new(manifest).with_file_name(""), &folder.join(format!("{name}-{version}")))?;
        }
    }
    // A build for Windows on Linux links MinGW's start-up code.
    if platform == Platform::Windows && !cfg!(windows) {
        list += "mingw-w64 runtime: see its folder\n";
        files::copy(Path::new(MINGW_LICENCE), &folder.join("mingw-w64/copyright"))?;
    }
    files::write(&folder.join("LIST.txt"), &list)
}

fn copy_licence_files(from: &Path, to: &Path) -> Result<()> {
    for file in fs::read_dir(from)? {
        let file = file?;
        let upper = file.file_name().to_string_lossy().to_uppercase();
        if ["LICEN", "COPY", "NOTICE"].iter().any(|start| upper.starts_with(start)) {
            files::copy(&file.path(), &to.join(file.file_name()))?;
        }
    }
    Ok(())
}
