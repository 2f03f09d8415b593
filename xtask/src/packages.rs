//! The system packages that each task needs, by their Debian names.

use crate::shell;
use anyhow::Result;
use std::path::Path;
use std::process::Command;

pub const DEMO: &[&str] =
    &["gcc", "libc6-dev", "libegl-dev", "libegl-mesa0", "libgl-dev", "libgl1-mesa-dri", "libopengl-dev"];

pub const TEST: &[&str] = &[
    "chromium",
    "cmake",
    "freeglut3-dev",
    "g++",
    "gdb",
    "libepoxy-dev",
    "libgles-dev",
    "libglew-dev",
    "libglfw3-dev",
    "libglx-dev",
    "libglx-mesa0",
    "libosmesa6-dev",
    "libsdl2-dev",
    "make",
    "mesa-utils",
    "piglit",
    "pkg-config",
    "python3-glad",
    "python3-jsonschema",
    "python3-opengl",
    "xauth",
    "xvfb",
];

/// An outside test set, which may lie beside the checkout.
pub const ENGINE_FOLDER: &str = "../shared/engine";
pub const ENGINE: &[&str] = &[
    "cmake",
    "g++",
    "libglfw3-dev",
    "libglm-dev",
    "libimgui-dev",
    "libstb-dev",
    "make",
    "pkg-config",
    "python3-glad",
    "xauth",
    "xvfb",
];

pub const CORPUS: &[&str] =
    &["glmark2-es2-x11", "glmark2-x11", "mpv", "piglit", "scummvm-data", "unzip", "xauth", "xvfb"];

pub const WINE: &[&str] =
    &["clang", "g++-mingw-w64-x86-64-win32", "libgl1", "libgl1-mesa-dri", "lld", "wine", "wine64", "xauth", "xvfb"];

pub const DEB: &[&str] = &["dpkg-dev"];

pub const VENV: &[&str] = &["python3-venv"];

pub const CODEGEN: &[&str] = &["python3-pip"];

/// Installs those of `packages` that are missing. Where there is no `dpkg`, only names them.
pub fn install(packages: &[&str]) -> Result<()> {
    let Ok(listed) = Command::new("dpkg-query").args(["-W", "-f", "${db:Status-Status} ${Package}\n"]).output() else {
        println!("This needs your system's counterparts of these Debian packages: {}", packages.join(" "));
        return Ok(());
    };
    let listed = String::from_utf8_lossy(&listed.stdout);
    let installed: Vec<&str> = listed.lines().filter_map(|line| line.strip_prefix("installed ")).collect();
    let missing: Vec<&str> = packages.iter().copied().filter(|package| !installed.contains(package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    println!("Installing missing system packages: {}", missing.join(" "));
    shell::run(apt_get()?.args(["update", "-qq"]))?;
    shell::run(apt_get()?.args(["install", "-qq", "-y", "--no-install-recommends"]).args(missing))
}

/// The command that installs in `folder` the packages of conda-forge that are added to it.
pub fn conda(folder: &Path) -> Command {
    let mut micromamba = shell::command("micromamba");
    micromamba.args(["create", "--quiet", "--yes", "--channel", "conda-forge", "--prefix"]).arg(folder);
    micromamba
}

fn apt_get() -> Result<Command> {
    let is_root = Command::new("id").arg("-u").output()?.stdout.trim_ascii() == b"0";
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get"]);
    Ok(command)
}
