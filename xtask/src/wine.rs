//! Builds for Windows on Linux, and runs the result under Wine. On Windows itself, the same functions do so directly.

use crate::{packages, shell};
use anyhow::{Context, Result, ensure};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub const TARGET: &str = "x86_64-pc-windows-msvc";
pub const GCC: &str = "x86_64-w64-mingw32-gcc";
const CARGO_PREFIX: &str = "CARGO_TARGET_X86_64_PC_WINDOWS_MSVC";

/// Rust's standard library imports this function, which Wine 8 lacks. It is never shipped.
const RANDOM_BYTES: &str = "char SystemFunction036(void *, unsigned);
__declspec(dllexport) int ProcessPrng(void *data, unsigned long long size) { return SystemFunction036(data, size); }";

/// Keeps Wine's services and its desktop up until its input closes.
const IDLE_PROGRAM: &str = r#"#include <stdio.h>
#include <windows.h>
int main(void) { GetDesktopWindow(); puts("up"); fflush(stdout); return getchar(); }"#;

/// A Cargo that builds for Windows. `arguments` start with its subcommand.
pub fn cargo(arguments: &[&str]) -> Result<Command> {
    let mut cargo = shell::cargo();
    if !cfg!(windows) {
        packages::install(packages::WINE)?;
        cargo.env("CARGO_BUILD_TARGET", TARGET);
        cargo.env(format!("{CARGO_PREFIX}_LINKER"), shell::root().join("xtask/link-windows"));
        cargo.env(format!("{CARGO_PREFIX}_RUNNER"), "wine");
        let flags = standard_library()?.map(|sysroot| format!("--sysroot={}", sysroot.display()));
        for tool in ["RUSTFLAGS", "RUSTDOCFLAGS"] {
            cargo.envs(flags.iter().map(|flags| (format!("{CARGO_PREFIX}_{tool}"), flags)));
        }
    }
    cargo.args(arguments);
    Ok(cargo)
}

/// Where that Cargo puts a release build.
pub fn release_folder() -> PathBuf {
    shell::target().join(if cfg!(windows) { "" } else { TARGET }).join("release")
}

fn folder() -> Result<PathBuf> {
    Ok(std::path::absolute(shell::target().join("wine"))?)
}

/// A sysroot with the standard library for Windows, unless the toolchain has that.
fn standard_library() -> Result<Option<PathBuf>> {
    let has_target = |sysroot: &Path| sysroot.join("lib/rustlib").join(TARGET).exists();
    if has_target(shell::read(shell::command("rustc").args(["--print", "sysroot"]))?.trim().as_ref()) {
        return Ok(None);
    }
    let about = shell::read(shell::command("rustc").arg("--version"))?;
    let version = about.split(' ').nth(1).context("rustc gives no version")?;
    let sysroot = folder()?.join(format!("rust-std-{version}"));
    if !has_target(&sysroot) {
        shell::run(packages::conda(&sysroot).arg("--no-deps").arg(format!("rust-std-{TARGET}={version}")))
            .with_context(|| format!("install micromamba, or run `rustup target add {TARGET}`"))?;
    }
    Ok(Some(sysroot))
}

/// Somewhere to run Windows programs: a Wine prefix and a screen, which last until this is dropped.
#[derive(Default)]
pub struct Session {
    environment: Vec<(&'static str, OsString)>,
    screen: Option<Child>,
    /// Wine's services and its desktop stop soon after its last program, and hold the pipes of the one that starts them.
    idle_program: Option<Child>,
}

impl Session {
    pub fn start() -> Result<Self> {
        let mut session = Self::default();
        if cfg!(windows) {
            return Ok(session);
        }
        packages::install(packages::WINE)?;
        let prefix = folder()?.join("prefix");
        let screen = ["-displayfd", "1", "-screen", "0", "1280x1024x24", "-noreset", "-nolisten", "tcp"];
        let display = first_line(session.screen.insert(start(shell::command("Xvfb").args(screen))?))?;
        session.environment = vec![
            ("DISPLAY", format!(":{}", display.trim()).into()),
            ("WINEPREFIX", prefix.clone().into()),
            ("WINEDEBUG", std::env::var_os("WINEDEBUG").unwrap_or("-all".into())),
            // With Wine's debugger, a crash can hang for ever. As on Windows, an opengl32.dll beside a program wins.
            ("WINEDLLOVERRIDES", "mscoree,mshtml=;winedbg.exe,winemenubuilder.exe=d;opengl32=n,b".into()),
            ("LC_ALL", "C.UTF-8".into()),
        ];
        let idle = start(&mut session.command(compiled(IDLE_PROGRAM, &[], folder()?.join("idle.exe"))?))?;
        first_line(session.idle_program.insert(idle)).context("Wine does not start")?;
        // Not on the PATH, which a child may lack.
        compiled(RANDOM_BYTES, &["-shared"], prefix.join("drive_c/windows/system32/bcryptprimitives.dll"))?;
        Ok(session)
    }

    /// Runs a Windows program.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        if cfg!(windows) {
            return shell::command(program);
        }
        let mut wine = shell::command("wine");
        self.lend_to(&mut wine).arg(program);
        wine
    }

    /// For a program of this system that starts Wine itself.
    pub fn lend_to<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.envs(self.environment.iter().cloned())
    }

    /// The same for `env`.
    #[cfg(unix)]
    pub fn assignments(&self) -> String {
        self.environment.iter().map(|(name, value)| format!("{name}={} ", value.display())).collect()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Some(mut idle) = self.idle_program.take() {
            let _ = (idle.kill(), idle.wait());
            // It ends the processes of this prefix alone, which are on a screen that is about to go.
            let _ = self.lend_to(&mut shell::command("wineserver")).arg("--kill").status();
        }
        if let Some(mut screen) = self.screen.take() {
            // Asked to end, it removes its socket.
            let _ = (shell::command("kill").arg(screen.id().to_string()).status(), screen.wait());
        }
    }
}

fn compiled(text: &str, flags: &[&str], product: PathBuf) -> Result<PathBuf> {
    if !product.exists() {
        let source = product.with_extension("c");
        fs::create_dir_all(folder()?)?;
        fs::write(&source, text)?;
        shell::run(shell::command(GCC).args(flags).arg(source).arg("-o").arg(&product))?;
    }
    Ok(product)
}

fn start(command: &mut Command) -> Result<Child> {
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    child.with_context(|| format!("cannot start {command:?}"))
}

fn first_line(child: &mut Child) -> Result<String> {
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().context("no pipe")?).read_line(&mut line)?;
    ensure!(!line.is_empty(), "it ended without a word");
    Ok(line)
}

/// `cargo xtask wine ...`: a subcommand of Cargo's for Windows, or `exec` and any command of this system.
pub fn run(arguments: &[&str]) -> Result<()> {
    let mut command = match arguments {
        ["exec", program, ..] => shell::command(program),
        ["test" | "run", ..] => cargo(arguments)?,
        _ => return shell::run(&mut cargo(arguments)?),
    };
    command.args(arguments.strip_prefix(&["exec"]).into_iter().flat_map(|words| &words[1..]));
    let session = Session::start()?;
    shell::run(session.lend_to(&mut command))
}
