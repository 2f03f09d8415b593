//! Gives the shared library the name that it has once installed.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let major = env!("CARGO_PKG_VERSION_MAJOR");
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        // A driver keeps the library's callbacks, so it must never be unloaded.
        Ok("linux") => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libglwhy.so.{major},-z,nodelete"),
        Ok("macos") => println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libglwhy.{major}.dylib"),
        _ => {}
    }
}
