//! The platform tag of a Linux wheel, which promises that it runs wherever glibc has a certain version (PEP 600).

use crate::shell;
use anyhow::{Context, Result, bail, ensure};
use std::path::PathBuf;

/// The libraries of glibc, and the one other that Rust needs and that every manylinux system has.
const ALLOWED_LIBRARIES: &[&str] = &[
    "ld-linux-x86-64.so.2",
    "libc.so.6",
    "libdl.so.2",
    "libgcc_s.so.1",
    "libm.so.6",
    "libpthread.so.0",
    "librt.so.1",
    "libutil.so.1",
];

pub fn tag(binaries: &[PathBuf]) -> Result<String> {
    tag_for(&shell::read(shell::command("objdump").env("LC_ALL", "C").arg("--private-headers").args(binaries))?)
}

fn tag_for(headers: &str) -> Result<String> {
    let mut newest = None;
    for line in headers.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["NEEDED", library] => {
                ensure!(ALLOWED_LIBRARIES.contains(&library), "a manylinux wheel may not need {library}");
            }
            [_, _, _, version] if version.starts_with("GLIBC_") => newest = newest.max(Some(minor_version(version)?)),
            _ => {}
        }
    }
    Ok(format!("manylinux_2_{}_x86_64", newest.context("the binaries name no version of glibc")?))
}

fn minor_version(version: &str) -> Result<u32> {
    match version.split('.').collect::<Vec<_>>()[..] {
        ["GLIBC_2", minor, ..] => Ok(minor.parse()?),
        ["GLIBC_ABI_DT_RELR"] => Ok(36),
        _ => bail!("it is not known which glibc has {version}"),
    }
}

#[cfg(test)]
mod tests {
    use super::tag_for;

    fn needing(library: &str, versions: &[&str]) -> String {
        let rows: String = versions.iter().map(|version| format!("    0x09691a75 0x00 03 {version}\n")).collect();
        format!("Dynamic Section:\n  NEEDED      {library}\nVersion References:\n  required from {library}:\n{rows}")
    }

    #[test]
    fn the_newest_version_counts() {
        let tag = |versions| tag_for(&needing("libc.so.6", versions)).unwrap();
        assert_eq!(tag(&["GLIBC_2.2.5", "GLIBC_2.28", "GLIBC_2.9", "GCC_4.2.0"]), "manylinux_2_28_x86_64");
        assert_eq!(tag(&["GLIBC_ABI_DT_RELR", "GLIBC_2.34"]), "manylinux_2_36_x86_64");
    }

    #[test]
    fn a_false_promise_is_refused() {
        assert!(tag_for(&needing("libEGL.so.1", &["GLIBC_2.17"])).is_err());
        assert!(tag_for(&needing("libc.so.6", &["GLIBC_2.17", "GLIBC_PRIVATE"])).is_err());
        assert!(tag_for(&needing("libc.so.6", &[])).is_err());
    }
}
