//! What is handed to users: the archive, and the crates.

use crate::shell;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const MAJOR: &str = env!("CARGO_PKG_VERSION_MAJOR");

/// Files that go in as they are, and the folder that each goes to.
const COPIED: &[(&str, &str)] = &[
    ("crates/glwhy-c/generated/glwhy.h", "include"),
    ("LICENSE-APACHE", "share/doc/glwhy"),
    ("LICENSE-MIT", "share/doc/glwhy"),
    ("README.md", "share/doc/glwhy"),
    ("docs", "share/doc/glwhy"),
    ("examples/cpp-glfw", "share/doc/glwhy/examples"),
];

/// Files of `crates/glwhy-c/package` that get the version, and the folder that each goes to.
const FILLED: &[(&str, &str)] = &[
    ("glwhy.pc", "lib/pkgconfig"),
    ("glwhyConfig.cmake", "lib/cmake/glwhy"),
    ("glwhyConfigVersion.cmake", "lib/cmake/glwhy"),
];

/// Writes `glwhy-VERSION-TARGET.tar.gz`, and returns its path.
pub fn run() -> Result<PathBuf> {
    let host = shell::read(shell::command("rustc").args(["--print", "host-tuple"]))?.trim().to_owned();
    ensure!(host.contains("linux"), "the archive is for Linux; here, run `cargo build --release --package glwhy-c`");
    // One at a time, so that the library does not get the features that only the command needs.
    for package in ["glwhy-cli", "glwhy-c"] {
        shell::run(shell::cargo().args(["build", "--release", "--locked", "--package", package]))?;
    }
    let (name, dist) = (format!("glwhy-{VERSION}-{host}"), shell::target().join("dist"));
    let root = dist.join(&name);
    fresh_folder(&root)?;
    add_binaries(&root)?;
    for (source, folder) in COPIED {
        shell::run(shell::command("cp").arg("-R").arg(source).arg(folder_in(&root, folder)?))?;
    }
    for (file, folder) in FILLED {
        let template = fs::read_to_string(format!("crates/glwhy-c/package/{file}.in"))?;
        fs::write(
            folder_in(&root, folder)?.join(file),
            template.replace("@VERSION@", VERSION).replace("@MAJOR@", MAJOR),
        )?;
    }
    shell::run(shell::command(root.join("bin/glwhy")).arg("generate").arg(root.join("share")))?;
    add_third_party_licences(&root.join("share/doc/glwhy/third-party"), &host)?;

    let archive = dist.join(format!("{name}.tar.gz"));
    let mut tar = shell::command("tar");
    tar.args(["--sort=name", "--owner=0", "--group=0", "--numeric-owner", "-czf"]).arg(&archive);
    shell::run(tar.arg("-C").arg(&dist).arg(&name))?;
    fs::remove_dir_all(root)?;
    println!("{}", archive.display());
    Ok(archive)
}

pub fn fresh_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}

fn folder_in(root: &Path, folder: &str) -> Result<PathBuf> {
    let folder = root.join(folder);
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

fn add_binaries(root: &Path) -> Result<()> {
    let (built, lib) = (shell::target().join("release"), folder_in(root, "lib")?);
    let shared = format!("libglwhy.so.{VERSION}");
    fs::copy(built.join("glwhy"), folder_in(root, "bin")?.join("glwhy"))?;
    fs::copy(built.join("libglwhy_c.so"), lib.join(&shared))?;
    fs::copy(built.join("libglwhy_c.a"), lib.join("libglwhy.a"))?;
    for link in ["libglwhy.so".into(), format!("libglwhy.so.{MAJOR}")] {
        shell::run(shell::command("ln").arg("-s").arg(&shared).arg(lib.join(link)))?;
    }
    Ok(())
}

/// The crates that `packages` are built from, as name and version.
fn crates_under(packages: &[&str]) -> Result<Vec<(String, String)>> {
    let mut tree = shell::cargo();
    tree.args(["tree", "--locked", "--edges", "normal,no-proc-macro", "--prefix", "none"]);
    let listed = shell::read(tree.args(packages.iter().map(|package| format!("--package={package}"))))?;
    let pair = |line: &str| {
        let (name, rest) = line.split_once(" v")?;
        Some((name.to_owned(), rest.split(' ').next()?.to_owned()))
    };
    Ok(listed.lines().filter_map(pair).collect::<std::collections::BTreeSet<_>>().into_iter().collect())
}

fn add_third_party_licences(folder: &Path, host: &str) -> Result<()> {
    let linked = crates_under(&["glwhy-cli", "glwhy-preload", "glwhy-c"])?;
    let metadata =
        shell::read(shell::cargo().args(["metadata", "--locked", "--format-version=1", "--filter-platform", host]))?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    let mut list = String::new();
    for package in metadata["packages"].as_array().context("cargo metadata lists no packages")? {
        let [name, version, licence, manifest] =
            ["name", "version", "license", "manifest_path"].map(|key| package[key].as_str().unwrap_or_default());
        if package["source"].is_null() || !linked.contains(&(name.into(), version.into())) {
            continue;
        }
        list += &format!("{name} {version}: {licence}\n");
        for file in fs::read_dir(Path::new(manifest).with_file_name(""))? {
            let file = file?;
            let upper = file.file_name().to_string_lossy().to_uppercase();
            if file.path().is_file() && ["LICEN", "COPY", "NOTICE"].iter().any(|start| upper.starts_with(start)) {
                fs::copy(file.path(), folder_in(folder, &format!("{name}-{version}"))?.join(file.file_name()))?;
            }
        }
    }
    Ok(fs::write(folder.join("LIST.txt"), list)?)
}

/// Packages the `glwhy` crate with the crates under it, and builds each from its package.
pub fn package_crates() -> Result<()> {
    let own = crates_under(&["glwhy"])?.into_iter().filter(|(name, _)| name.starts_with("glwhy"));
    // Cargo takes a version that it has unpacked from one folder never to change, and would build against the old code.
    let folder = tempfile::tempdir_in(shell::target())?;
    let mut cargo = shell::cargo();
    cargo.env("CARGO_TARGET_DIR", folder.path());
    cargo.args(["package", "--locked", "--allow-dirty"]).args(own.map(|(name, _)| format!("--package={name}")));
    shell::run(&mut cargo)
}
