//! Builds what the command embeds: the preload library, and the catalogue of that library's rules.
//!
//! Cargo cannot yet depend on a `cdylib` on stable Rust, so this runs a Cargo of its own.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const PRELOAD: &str = "glwhy-preload";
const CATALOGUE: &str = "glwhy-catalogue";

fn main() {
    let library = match [variable("CARGO_CFG_TARGET_OS"), variable("CARGO_CFG_TARGET_ARCH")].join(" ").as_str() {
        "linux x86_64" => "libglwhy_preload.so",
        "windows x86_64" => "glwhy_preload.dll",
        other => panic!("the glwhy command is for Linux and Windows on x86-64; on {other}, use the library"),
    };
    let (target, host, out) = (variable("TARGET"), variable("HOST"), PathBuf::from(variable("OUT_DIR")));
    let profile = variable("PROFILE");
    // Built in one go, the two share the compiled rules. The catalogue must run here, so a cross build has to part them.
    let (for_target, for_host) = if target == host {
        let folder = build(&[PRELOAD, CATALOGUE], &target, &profile, &out);
        (folder.clone(), folder)
    } else {
        (build(&[PRELOAD], &target, &profile, &out), build(&[CATALOGUE], &host, "debug", &out))
    };
    embed_library(&for_target.join(library), &out);
    embed_catalogue(&for_host.join(CATALOGUE), &out);

    for folder in ["../..", &format!("../{PRELOAD}"), &format!("../{CATALOGUE}")] {
        println!("cargo::rerun-if-changed={folder}/Cargo.toml");
    }
    println!("cargo::rerun-if-changed=../../Cargo.lock");
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"))
}

/// Returns the folder that holds what was built.
fn build(packages: &[&str], target: &str, profile: &str, out: &Path) -> PathBuf {
    // Check, clippy, build and test each have their own OUT_DIR, `PROFILE/build/glwhy-cli-HASH/out`. They share this.
    let folder = out.ancestors().nth(3).unwrap_or(out).join("preload");
    let mut cargo = Command::new(variable("CARGO"));
    cargo
        .args(["build", "--locked", "--target", target])
        .args(packages.iter().map(|package| format!("--package={package}")))
        .args((profile == "release").then_some("--release"))
        .env("CARGO_TARGET_DIR", &folder)
        .env("CARGO_BUILD_BUILD_DIR", &folder)
        .env_remove("RUSTC_WORKSPACE_WRAPPER");
    if target != variable("TARGET") {
        // The user's flags are meant for the other machine.
        cargo.env("CARGO_ENCODED_RUSTFLAGS", "");
    } else if variable("HOST").ends_with("msvc") {
        // The DLL must bring no Visual C++ runtime into the program, which may have its own.
        let flags = [variable("CARGO_ENCODED_RUSTFLAGS"), "-Ctarget-feature=+crt-static".into()].join("\x1F");
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.trim_start_matches('\x1F'));
    }
    assert!(cargo.status().expect("cannot run Cargo").success(), "{} did not build", packages.join(" or "));
    folder.join(target).join(profile)
}

fn embed_library(built: &Path, out: &Path) {
    let library = fs::read(built).expect("cannot read the preload library");
    fs::write(out.join("preload"), &library).expect("cannot copy the preload library");
    let mut hasher = DefaultHasher::new();
    library.hash(&mut hasher);
    println!("cargo::rustc-env=GLWHY_PRELOAD_HASH={:016x}", hasher.finish());
    rerun_if_sources_change(built);
}

fn embed_catalogue(program: &Path, out: &Path) {
    let listed = Command::new(program).output().expect("cannot run the catalogue");
    assert!(listed.status.success(), "the catalogue failed: {}", String::from_utf8_lossy(&listed.stderr));
    fs::write(out.join("catalogue.rs"), listed.stdout).expect("cannot write the catalogue");
    rerun_if_sources_change(program);
}

fn rerun_if_sources_change(built: &Path) {
    // A line for make: `product: source source ...`, with a backslash before each space inside a path.
    let rule = fs::read_to_string(built.with_extension("d")).expect("cannot read Cargo's list of sources");
    for source in rule.replace("\\ ", "\0").split_whitespace().skip(1) {
        println!("cargo::rerun-if-changed={}", source.replace('\0', " "));
    }
}
