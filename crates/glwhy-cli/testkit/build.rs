//! Builds `programs/` when the target is Windows. A test that runs under Wine could not start a Linux compiler.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Each product, which is built from the source with its stem, and the earlier products that it imports.
const PRODUCTS: &[(&str, &[&str])] = &[
    ("console.exe", &[]),
    ("contexts.exe", &[]),
    ("echo.exe", &[]),
    ("endings.exe", &[]),
    ("last_error.exe", &[]),
    ("launcher.exe", &[]),
    ("libGLESv2.dll", &[]),
    ("libEGL.dll", &["libGLESv2"]),
    ("egl_user.exe", &["libEGL", "libGLESv2"]),
    ("library_user.exe", &[]),
    ("loader.exe", &[]),
    ("microsoft_gl.dll", &[]),
    ("plug_in.dll", &[]),
    ("preload_mock.dll", &[]),
    ("routes.exe", &[]),
    ("scene.exe", &[]),
    ("stacks.exe", &[]),
];
/// Those that a second compiler builds too, for its form of debug information.
const IN_EACH_FORM: &[&str] = &["library_user.exe", "loader.exe", "plug_in.dll", "routes.exe"];
const SYSTEM_LIBRARIES: [&str; 4] = ["opengl32", "gdi32", "user32", "shell32"];

struct Compiler {
    /// The form of its debug information, which names its folder.
    form: &'static str,
    is_microsofts: bool,
    command: Box<dyn Fn() -> Command>,
}

fn main() {
    println!("cargo::rerun-if-changed=programs");
    let compilers = if variable("CARGO_CFG_TARGET_OS") == "windows" { compilers() } else { Vec::new() };
    for (index, compiler) in compilers.iter().enumerate() {
        fs::create_dir_all(compiler.folder()).expect("cannot make a folder");
        for (product, imports) in PRODUCTS.iter().filter(|(product, _)| index == 0 || IN_EACH_FORM.contains(product)) {
            compiler.build(product, imports);
        }
    }
    if let Some(first) = compilers.first() {
        build_32_bit(&first.folder());
    }
    let forms: Vec<_> = compilers.iter().map(|compiler| compiler.form).collect();
    println!("cargo::rustc-env=DEBUG_FORMS={}", forms.join(" "));
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"))
}

fn source(product: &str) -> PathBuf {
    Path::new(&variable("CARGO_MANIFEST_DIR")).join("programs").join(product).with_extension("c")
}

fn compilers() -> Vec<Compiler> {
    if cfg!(windows) {
        let tool = cc::Build::new().opt_level(0).get_compiler();
        let is_microsofts = tool.is_like_msvc();
        let form = if is_microsofts { "pdb" } else { "dwarf" };
        return vec![Compiler { form, is_microsofts, command: Box::new(move || tool.to_command()) }];
    }
    let gcc = || Command::new("x86_64-w64-mingw32-gcc");
    let runtime = PathBuf::from(run(gcc().arg("-print-libgcc-file-name")).trim()).with_file_name("");
    let clang = move || {
        let mut clang = Command::new("clang");
        clang.args(["--target=x86_64-w64-mingw32", "-fuse-ld=lld", "-gcodeview", "-Wl,--pdb=", "-L"]).arg(&runtime);
        clang
    };
    vec![
        Compiler { form: "pdb", is_microsofts: false, command: Box::new(clang) },
        Compiler { form: "dwarf", is_microsofts: false, command: Box::new(gcc) },
    ]
}

impl Compiler {
    fn folder(&self) -> PathBuf {
        Path::new(&variable("OUT_DIR")).join(self.form)
    }

    fn build(&self, product: &str, imports: &[&str]) {
        let mut command = (self.command)();
        command.current_dir(self.folder()).arg(source(product));
        let is_library = product.ends_with(".dll");
        if self.is_microsofts {
            command.args(["/Z7", "/Od", "/utf-8", &format!("/Fe{product}")]).args(is_library.then_some("/LD"));
            command.args(imports.iter().chain(&SYSTEM_LIBRARIES).map(|name| format!("{name}.lib")));
            command.args(["/link", "/DEBUG"]);
        } else {
            command.args(["-g", "-O0", "-Wall", "-Werror", "-o", product]).args(is_library.then_some("-shared"));
            command.args(imports.iter().map(|name| format!("{name}.dll")));
            command.args(SYSTEM_LIBRARIES.map(|name| format!("-l{name}")));
        }
        run(&mut command);
    }
}

/// With no runtime, so that no 32-bit library need be installed.
fn build_32_bit(folder: &Path) {
    let product = "old_32_bit.exe";
    let is_microsofts = cfg!(windows) && variable("CARGO_CFG_TARGET_ENV") == "msvc";
    let mut command = Command::new("clang");
    if cfg!(windows) {
        command = cc::Build::new().target(&variable("TARGET").replace("x86_64", "i686")).get_compiler().to_command();
    } else {
        command.args(["--target=i686-w64-mingw32", "-fuse-ld=lld"]);
    }
    command.current_dir(folder).arg(source(product));
    match is_microsofts {
        true => command.args(["/link", "/NODEFAULTLIB", "/ENTRY:start", "/SUBSYSTEM:CONSOLE"]),
        false => command.args(["-nostdlib", "-Wl,-e,_start", "-o", product]),
    };
    run(&mut command);
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{command:?} failed:\n{stdout}{stderr}");
    stdout.into_owned()
}
