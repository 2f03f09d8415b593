//! Runs each example of each rule's manual page on the real driver, faulty and corrected, and each program in
//! `tests/programs/quiet`. Arguments filter by name; a test runs if it matches any.

#[cfg(target_os = "linux")]
mod example;
#[cfg(target_os = "linux")]
#[allow(dead_code)]
#[path = "../it/support.rs"]
mod support;
#[cfg(target_os = "linux")]
mod trials;

fn main() {
    // The examples use EGL and gcc.
    #[cfg(target_os = "linux")]
    trials::run();
}
