//! The systems that glwhy is packed for, and how it is built for each.

use super::VERSION;
use crate::{shell, wine};
use anyhow::{Result, ensure};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq)]
pub enum Platform {
    Linux,
    Windows,
}

impl Platform {
    pub fn target(self) -> &'static str {
        match self {
            Self::Linux => "x86_64-unknown-linux-gnu",
            Self::Windows => wine::TARGET,
        }
    }

    pub fn command_name(self) -> &'static str {
        match self {
            Self::Linux => "glwhy",
            Self::Windows => "glwhy.exe",
        }
    }

    /// The C library's files: Cargo's name for each, and its place in the tree.
    pub fn libraries(self) -> Vec<(&'static str, String)> {
        match self {
            Self::Linux => {
                vec![("libglwhy_c.so", format!("lib/libglwhy.so.{VERSION}")), ("libglwhy_c.a", "lib/libglwhy.a".into())]
            }
            // The DLL keeps its name, because the import library makes programs ask for that one.
            Self::Windows => vec![
                ("glwhy_c.dll", "bin/glwhy_c.dll".into()),
                ("glwhy_c.dll.lib", "lib/glwhy.lib".into()),
                ("glwhy_c.lib", "lib/glwhy_static.lib".into()),
            ],
        }
    }

    pub fn release_folder(self) -> PathBuf {
        match self {
            Self::Linux => shell::target().join("release"),
            Self::Windows => wine::release_folder(),
        }
    }

    pub fn build(self) -> Result<()> {
        let host = shell::read(shell::command("rustc").args(["--print", "host-tuple"]))?;
        let (host, target) = (host.trim(), self.target());
        ensure!(
            host == target || host == Self::Linux.target(),
            "{host} cannot pack glwhy for {target}. On Windows, use the MSVC toolchain and `dist --windows`. \
             Elsewhere, `cargo build --release --package glwhy-c` builds the library."
        );
        // One at a time, so that the library does not get the features that only the command needs.
        for package in ["glwhy-cli", "glwhy-c"] {
            let mut cargo = if self == Self::Windows { wine::cargo(&[])? } else { shell::cargo() };
            shell::run(cargo.args(["build", "--release", "--locked", "--package", package]))?;
        }
        Ok(())
    }
}
