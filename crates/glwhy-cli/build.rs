//! Builds the preload library, which the command embeds. Cargo cannot yet depend on a `cdylib` on stable Rust.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn main() {
    let variable = |name| env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"));
    assert!(variable("CARGO_CFG_TARGET_OS") == "linux", "the glwhy command needs Linux; elsewhere use the library");
    let (target, profile, out) = (variable("TARGET"), variable("PROFILE"), PathBuf::from(variable("OUT_DIR")));
    // Check, clippy, build and test each have their own OUT_DIR, `PROFILE/build/glwhy-cli-HASH/out`. They share this.
    let folder = out.ancestors().nth(3).unwrap_or(&out).join("preload");

    let status = Command::new(variable("CARGO"))
        .args(["build", "--locked", "--package", "glwhy-preload", "--target", &target])
        .args((profile == "release").then_some("--release"))
        .env("CARGO_TARGET_DIR", &folder)
        .env("CARGO_BUILD_BUILD_DIR", &folder)
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()
        .expect("cannot run Cargo");
    assert!(status.success(), "the preload library did not build");

    let built = folder.join(target).join(profile).join("libglwhy_preload.so");
    let library = fs::read(&built).expect("cannot read the preload library");
    fs::write(out.join("preload.so"), &library).expect("cannot copy the preload library");
    let mut hasher = DefaultHasher::new();
    library.hash(&mut hasher);
    println!("cargo::rustc-env=GLWHY_PRELOAD_HASH={:016x}", hasher.finish());

    // A line for make: `library: source source ...`, with a backslash before each space inside a path.
    let rule = fs::read_to_string(built.with_extension("d")).expect("cannot read the preload library's inputs");
    for source in rule.replace("\\ ", "\0").split_whitespace().skip(1) {
        println!("cargo::rerun-if-changed={}", source.replace('\0', " "));
    }
    for manifest in ["../../Cargo.lock", "../../Cargo.toml", "../glwhy-preload/Cargo.toml"] {
        println!("cargo::rerun-if-changed={manifest}");
    }
}
