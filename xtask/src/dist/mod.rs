//! What is handed to users: an archive, a wheel and a Debian package, all cut from one tree, and the crates.

pub mod archive;
mod check;
mod crates;
mod deb;
mod files;
mod licences;
mod manylinux;
mod platform;
mod tree;
mod wheel;

pub use crates::package_crates;
pub use files::fresh_folder;
pub use platform::Platform;
pub use tree::Tree;

use anyhow::{Result, bail};
use std::path::PathBuf;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const MAJOR: &str = env!("CARGO_PKG_VERSION_MAJOR");
const SUMMARY: &str = "Tells the author of an OpenGL program what is wrong, at which line, and why";

/// The files that one run wrote.
struct Products {
    archive: PathBuf,
    wheel: PathBuf,
    deb: Option<PathBuf>,
}

pub fn run(options: &[&str]) -> Result<()> {
    if let Some(unknown) = options.iter().find(|option| !["--windows", "--check"].contains(option)) {
        bail!("dist takes --windows and --check, not {unknown}");
    }
    let platform = if options.contains(&"--windows") { Platform::Windows } else { Platform::Linux };
    let products = write_products(&Tree::build(platform)?)?;
    for product in [&products.archive, &products.wheel].into_iter().chain(&products.deb) {
        println!("{}", product.display());
    }
    if options.contains(&"--check") { check::run(platform, &products) } else { Ok(()) }
}

fn write_products(tree: &Tree) -> Result<Products> {
    let deb = if tree.platform == Platform::Linux { deb::write(tree)? } else { None };
    Ok(Products { archive: archive::write(tree)?, wheel: wheel::write(tree)?, deb })
}
