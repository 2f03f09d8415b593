//! A Debian package of the whole tree, under `/usr`.

use super::tree::{DOCS, OTHER_LICENCES, OWN_LICENCES};
use super::{MAJOR, SUMMARY, Tree, VERSION, files};
use crate::{packages, shell};
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};

/// Returns its path, or nothing on a system without Debian's tools.
pub fn write(tree: &Tree) -> Result<Option<PathBuf>> {
    if shell::command("dpkg-deb").arg("--version").output().is_err() {
        println!("This system has no dpkg-deb, so no .deb is written.");
        return Ok(None);
    }
    packages::install(packages::DEB)?;
    let folder = tempfile::tempdir_in(shell::target())?;
    let root = folder.path().join("package");
    add_files(tree, &root)?;
    add_control_files(&root, &dependencies(tree, folder.path())?)?;
    shell::run(shell::command("chmod").args(["-R", "u=rwX,go=rX"]).arg(&root))?;

    let deb = files::product(&format!("glwhy_{VERSION}_amd64.deb"))?;
    // The default, xz, takes many times as long.
    shell::read(
        shell::command("dpkg-deb").args(["--root-owner-group", "-Zgzip", "-z6", "--build"]).args([&root, &deb]),
    )?;
    Ok(Some(deb))
}

/// Copies the tree, and changes what Debian's policy wants otherwise.
fn add_files(tree: &Tree, root: &Path) -> Result<()> {
    let usr = root.join("usr");
    fs::create_dir_all(root)?;
    shell::run(shell::command("cp").arg("-RP").arg(tree.path(".")).arg(&usr))?;
    fs::rename(usr.join("share/zsh/site-functions"), usr.join("share/zsh/vendor-completions"))?;
    shell::run(shell::command("gzip").args(["-9", "--no-name", "--recursive"]).arg(usr.join("share/man")))?;
    shell::run(shell::command("chmod").arg("a-x").arg(usr.join(format!("lib/libglwhy.so.{VERSION}"))))?;
    let copyright = format!(
        "glwhy is under {}: see {} in this folder.\nThe licences of the code that it includes are in {OTHER_LICENCES}.\n\n{}",
        env!("CARGO_PKG_LICENSE"),
        OWN_LICENCES.join(" and "),
        fs::read_to_string("LICENSE-MIT")?
    );
    files::write(&usr.join(DOCS).join("copyright"), &copyright)
}

/// The packages that have the symbols which the binaries use, in the oldest versions that do.
fn dependencies(tree: &Tree, scratch: &Path) -> Result<String> {
    // The tool wants to be in a source package, and the binaries to be beside a `DEBIAN` folder.
    files::write(&scratch.join("debian/control"), "")?;
    fs::create_dir(scratch.join("debian/DEBIAN"))?;
    let mut shlibdeps = shell::command("dpkg-shlibdeps");
    shlibdeps.current_dir(scratch).arg("-O");
    for binary in tree.command_and_layer().into_iter().chain([tree.path("lib/libglwhy.so")]) {
        let copy = Path::new("debian").join(binary.file_name().unwrap_or_default());
        files::copy(&binary, &scratch.join(&copy))?;
        shlibdeps.arg(copy);
    }
    let printed = shell::read(&mut shlibdeps)?;
    Ok(printed.trim().strip_prefix("shlibs:Depends=").context("dpkg-shlibdeps names no dependency")?.into())
}

fn add_control_files(root: &Path, dependencies: &str) -> Result<()> {
    let sizes = files::list(root)?.into_iter().map(|name| Ok(fs::metadata(root.join(name))?.len().div_ceil(1024)));
    let kibibytes = sizes.sum::<Result<u64>>()?;
    let control = format!(
        "Package: glwhy
Version: {VERSION}
Architecture: amd64
Maintainer: The glwhy contributors
Installed-Size: {kibibytes}
Depends: {dependencies}
Recommends: libegl1
Section: devel
Priority: optional
Description: {SUMMARY}
 The glwhy command runs an unmodified program and explains its GL errors,
 shader logs, black screens and wrong pictures. The C library does so from
 inside a program.
"
    );
    files::write(&root.join("DEBIAN/control"), &control)?;
    files::write(&root.join("DEBIAN/shlibs"), &format!("libglwhy {MAJOR} glwhy (>= {VERSION})\n"))?;
    files::write(&root.join("DEBIAN/triggers"), "activate-noawait ldconfig\n")
}
