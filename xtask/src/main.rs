//! Development tasks, run as `cargo xtask TASK`.

#[cfg(unix)]
mod bench;
mod codegen;
mod corpus;
mod cross;
mod dist;
#[cfg(test)]
mod import_circles;
mod packages;
mod page;
mod plant;
mod shell;
mod windows_programs;
mod wine;
mod workflows;

use anyhow::{Result, bail};

const USAGE: &str = "usage: cargo xtask TASK

  demo               install missing system packages, build, and run a buggy example under glwhy
  test [ARGS...]     install missing system packages and run every test; with ARGS, only those of `cargo test`
  page STEP          for the page's TypeScript: build, check, format, test or bench
  fmt [--check]      run rustfmt on every file that is not generated
  bench [PART...]    measure what glwhy costs on Linux; --glwhy PATH measures that binary, --pairs N sets the runs
  corpus [OPTION]    measure the GLSL front end on real shaders; --all takes all of piglit, --again gathers none anew
  plant [SEED]       put random mistakes in three scenes, and see whether `glwhy diff` leads to their lines
  dist [OPTION...]   write the packages under target/dist; --windows those for Windows, --check installs and runs each
  workflows          check the GitHub workflows with actionlint
  cross              check that the libraries compile for macOS
  wine ARGS...       run `cargo ARGS` for Windows, with Wine as its runner; `wine exec COMMAND` lends that Wine
  wine programs      run programs that use GLFW, SDL2 and PyOpenGL under glwhy.exe
  package            check that the glwhy crate and the crates under it can be published
  install NAME...    install those of these Debian packages that are missing
  codegen [--check]  write the generated code, or check that it is fresh";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    std::env::set_current_dir(shell::root())?;
    match arguments.as_slice() {
        ["demo"] => demo(),
        ["test", rest @ ..] => test(rest),
        ["fmt", rest @ ..] => format(rest),
        #[cfg(unix)]
        ["bench", rest @ ..] => bench::run(rest),
        ["corpus", rest @ ..] => corpus::run(rest),
        ["page", script @ ("build" | "check" | "format" | "test" | "bench")] => page::run(script),
        ["plant", rest @ ..] => plant::run(rest),
        ["dist", rest @ ..] => dist::run(rest),
        ["workflows"] => workflows::check(),
        ["install", names @ ..] => packages::install(names),
        ["wine", "programs"] => windows_programs::run(),
        ["wine", rest @ ..] => wine::run(rest),
        ["cross"] => cross::run(),
        ["package"] => dist::package_crates(),
        ["codegen"] => codegen::run(false),
        ["codegen", "--check"] => codegen::run(true),
        _ => bail!("{USAGE}"),
    }
}

fn demo() -> Result<()> {
    packages::install(packages::DEMO)?;
    shell::run(shell::cargo().args(["build", "--release", "--locked", "--package", "glwhy-cli"]))?;
    let program = shell::target().join("triangle");
    shell::run(
        shell::command("cc").args(["-g", "examples/triangle.c", "-o"]).arg(&program).args(["-lEGL", "-lOpenGL"]),
    )?;
    println!("$ glwhy {}", program.display());
    shell::run(shell::command(shell::target().join("release/glwhy")).arg(&program))
}

fn test(arguments: &[&str]) -> Result<()> {
    packages::install(&[packages::DEMO, packages::TEST].concat())?;
    let of_rust =
        shell::run(shell::cargo().args(["test", "--workspace", "--locked", "--no-fail-fast"]).args(arguments));
    of_rust.and(if arguments.is_empty() { page::run("test") } else { Ok(()) })
}

/// `cargo fmt` misses the rules, whose modules a macro declares.
fn format(arguments: &[&str]) -> Result<()> {
    let list = ["ls-files", "--cached", "--others", "--exclude-standard", "*.rs", ":!*/generated/*"];
    let files = String::from_utf8(shell::command("git").args(list).output()?.stdout)?;
    anyhow::ensure!(!files.is_empty(), "git lists no Rust file");
    shell::run(shell::command("rustfmt").args(["--edition", "2024"]).args(arguments).args(files.lines()))
}
