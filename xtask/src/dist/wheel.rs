//! A Python wheel that holds only the command. An installer puts what is in `.data/scripts` on the PATH.

use super::tree::{DOCS, OTHER_LICENCES, OWN_LICENCES};
use super::{Platform, SUMMARY, Tree, VERSION, archive, files, manylinux};
use crate::shell;
use anyhow::Result;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use sha2::{Digest, Sha256};
use std::fs;
use std::path::{Path, PathBuf};

pub fn write(tree: &Tree) -> Result<PathBuf> {
    let platform_tag = match tree.platform {
        Platform::Linux => manylinux::tag(&tree.command_and_layer())?,
        Platform::Windows => "win_amd64".into(),
    };
    let (stem, tag) = (format!("glwhy-{VERSION}"), format!("py3-none-{platform_tag}"));
    let folder = tempfile::tempdir_in(shell::target())?;
    let folder = folder.path();

    let script = format!("{stem}.data/scripts/{}", tree.platform.command_name());
    files::copy(&tree.command(), &folder.join(&script))?;
    add_metadata(tree, &folder.join(format!("{stem}.dist-info")), &tag)?;
    let (mut names, record) = (files::list(folder)?, format!("{stem}.dist-info/RECORD"));
    let rows = names.iter().map(|name| Ok(record_row(name, &fs::read(folder.join(name))?)));
    files::write(&folder.join(&record), &format!("{}{record},,\n", rows.collect::<Result<String>>()?))?;
    names.push(record);

    let wheel = files::product(&format!("{stem}-{tag}.whl"))?;
    archive::zip(&wheel, folder, &names, Some(&script))?;
    Ok(wheel)
}

fn add_metadata(tree: &Tree, folder: &Path, tag: &str) -> Result<()> {
    let licences = folder.join("licenses");
    for name in OWN_LICENCES.into_iter().chain([OTHER_LICENCES]) {
        files::copy(&tree.path(DOCS).join(name), &licences.join(name))?;
    }
    let licence_files: String = files::list(&licences)?.iter().map(|name| format!("License-File: {name}\n")).collect();
    let metadata = format!(
        "Metadata-Version: 2.4\nName: glwhy\nVersion: {VERSION}\nSummary: {SUMMARY}\nLicense-Expression: {}\n\
         {licence_files}Description-Content-Type: text/markdown\n\n{}",
        env!("CARGO_PKG_LICENSE"),
        fs::read_to_string("README.md")?
    );
    files::write(&folder.join("METADATA"), &metadata)?;
    let wheel = format!("Wheel-Version: 1.0\nGenerator: glwhy-xtask\nRoot-Is-Purelib: false\nTag: {tag}\n");
    files::write(&folder.join("WHEEL"), &wheel)
}

fn record_row(name: &str, content: &[u8]) -> String {
    format!("{name},sha256={},{}\n", BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(content)), content.len())
}

/// pip installs a wheel whose hashes are wrong, so `dist --check` would not notice. Other installers refuse it.
#[test]
fn a_row_has_the_form_that_installers_read() {
    assert_eq!(record_row("a/b", b"abc"), "a/b,sha256=ungWv48Bz-pBQUDeXa4iI7ADYaOWF3qctBD_YfIAFa0,3\n");
}
