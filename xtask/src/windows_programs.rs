//! Runs programs that use GLFW, SDL2 and PyOpenGL under `glwhy.exe`.

use crate::wine::{self, GCC, Session};
use crate::{packages, shell};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

const SOURCES: &str = "xtask/windows-programs";
const SCRIPT: &str = "with_pyopengl.py";
const WHEELS: [&str; 3] = ["glfw==2.10.0", "pysdl2-dll==2.32.0", "PyOpenGL==3.1.10"];
const PYTHON: &str = "python=3.11.13";
const RUFF: &str = "ruff==0.14.0";

/// Each C program, and the DLLs in the wheels that it needs. It imports the first.
const C_PROGRAMS: [(&str, &[&str]); 2] =
    [("with_glfw.c", &["glfw/glfw3.dll", "glfw/msvcr120.dll"]), ("with_sdl2.c", &["sdl2dll/dll/SDL2.dll"])];

/// Draws an orange triangle ten times, from the line that ends in "the draw". Any argument makes that draw faulty.
struct Program {
    title: String,
    source: &'static str,
    words: Vec<PathBuf>,
}

pub fn run() -> Result<()> {
    lint()?;
    shell::run(&mut wine::cargo(&["build", "--release", "--locked", "--package", "glwhy-cli"])?)?;
    let wheels = fetched(&WHEELS.join("+"), |to| {
        let mut pip = pip(to);
        pip.args(["--platform", "win_amd64", "--only-binary", ":all:"]).args(WHEELS);
        pip
    })?;
    let python = fetched(PYTHON, |to| {
        let mut conda = packages::conda(to);
        conda.args(["--platform", "win-64", PYTHON]);
        conda
    })?;

    let words = vec![python.join("python.exe"), Path::new(SOURCES).join(SCRIPT)];
    let mut programs = vec![Program { title: SCRIPT.into(), source: SCRIPT, words }];
    for (source, libraries) in C_PROGRAMS {
        let libraries: Vec<_> = libraries.iter().map(|library| wheels.join(library)).collect();
        for (form, compiler) in [("PDB", clang()?), ("DWARF", shell::command(GCC))] {
            let words = vec![compile(compiler, form, source, &libraries)?];
            programs.push(Program { title: format!("{source}, with {form}"), source, words });
        }
    }

    let session = Session::start()?;
    let glwhy = || {
        let mut glwhy = session.command(wine::release_folder().join("glwhy.exe"));
        glwhy.env("PYTHONPATH", &wheels);
        glwhy
    };
    let mut failures = 0;
    for program in &programs {
        match check(program, &glwhy) {
            Ok(()) => println!("ok      {}", program.title),
            Err(error) => {
                println!("FAILED  {}: {error:#}", program.title);
                failures += 1;
            }
        }
    }
    ensure!(failures == 0, "{failures} of {} programs failed", programs.len());
    Ok(())
}

fn folder() -> Result<PathBuf> {
    Ok(std::path::absolute(shell::target().join("windows-programs"))?)
}

/// The folder that `install` fills, the first time that this name is asked for.
fn fetched(name: &str, install: impl FnOnce(&Path) -> Command) -> Result<PathBuf> {
    let folder = folder()?.join(name);
    let mark = folder.join("complete");
    if !mark.exists() {
        packages::install(packages::CODEGEN)?;
        let _ = fs::remove_dir_all(&folder);
        shell::run(&mut install(&folder))?;
        File::create(mark)?;
    }
    Ok(folder)
}

fn pip(to: &Path) -> Command {
    let mut pip = shell::command("python3");
    pip.args(["-m", "pip", "install", "--quiet", "--no-deps", "--target"]).arg(to);
    pip
}

fn lint() -> Result<()> {
    let ruff = fetched(RUFF, |to| {
        let mut pip = pip(to);
        pip.arg(RUFF);
        pip
    })?;
    for task in [&["check"][..], &["format", "--check"]] {
        shell::run(shell::command(ruff.join("bin/ruff")).args(task).args(["--quiet", "--no-cache", SOURCES]))?;
    }
    Ok(())
}

fn clang() -> Result<Command> {
    let runtime = shell::read(shell::command(GCC).arg("-print-libgcc-file-name"))?;
    let mut clang = shell::command("clang");
    clang.args(["--target=x86_64-w64-mingw32", "-fuse-ld=lld", "-gcodeview", "-Wl,--pdb=", "-L"]);
    clang.arg(Path::new(runtime.trim()).with_file_name(""));
    Ok(clang)
}

/// Gives the program, which has its libraries beside it.
fn compile(mut compiler: Command, form: &str, source: &str, libraries: &[PathBuf]) -> Result<PathBuf> {
    let folder = folder()?.join(form);
    fs::create_dir_all(&folder)?;
    for library in libraries {
        fs::copy(library, folder.join(library.file_name().context("a library has no name")?))?;
    }
    let program = folder.join(source).with_extension("exe");
    compiler.args(["-g", "-Wall", "-Werror"]).arg(Path::new(SOURCES).join(source)).arg(&libraries[0]);
    shell::run(compiler.args(["-lopengl32", "-o"]).arg(&program))?;
    Ok(program)
}

fn check(program: &Program, glwhy: &dyn Fn() -> Command) -> Result<()> {
    let text = fs::read_to_string(Path::new(SOURCES).join(program.source))?;
    let line = 1 + text.lines().position(|line| line.ends_with(" the draw")).context("no line is marked")?;
    let is_the_draw = |it: &Value| {
        it["location"]["line"] == line && it["location"]["file"].as_str().is_some_and(|it| it.ends_with(program.source))
    };
    let expect = |what: &str, options: &[&str], arguments: &[&str], holds: &dyn Fn(&Value) -> bool| {
        let (report, said) = watch(glwhy().args(options), program, arguments)?;
        ensure!(report["frames"] == 10 && holds(&report), "expected 10 frames and {what}, but glwhy said:\n{said}");
        Ok(())
    };

    expect(
        "one finding, at the draw",
        &[],
        &["faulty"],
        &|report| matches!(faults(report)[..], [only] if only["rule"] == "vertices-past-buffer" && is_the_draw(only)),
    )?;
    expect("no finding", &[], &[], &|report| faults(report).is_empty())?;
    expect("an orange pixel from the draw", &["--why-pixel", "100,100"], &[], &|report| {
        let pixel = &report["pixels"][0];
        let is_orange = pixel["colour"][1].as_f64().is_some_and(|green| (green - 0.6).abs() < 0.01);
        is_orange && items(&pixel["events"]).any(is_the_draw) && faults(report).is_empty()
    })
}

/// The report, and what glwhy and the program printed.
fn watch(glwhy: &mut Command, program: &Program, arguments: &[&str]) -> Result<(Value, String)> {
    let report = folder()?.join("report.json");
    let _ = fs::remove_file(&report);
    // The time limit ends a program that hangs.
    glwhy.args(["--no-config", "--seconds", "60", "--json"]).arg(&report).args(&program.words).args(arguments);
    let Output { status, stderr, .. } = glwhy.output()?;
    let said = String::from_utf8_lossy(&stderr).into_owned();
    ensure!(status.success(), "it ended with {status}:\n{said}");
    Ok((serde_json::from_slice(&fs::read(report)?)?, said))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn faults(report: &Value) -> Vec<&Value> {
    items(&report["findings"]).filter(|finding| finding["severity"] != "note").collect()
}
