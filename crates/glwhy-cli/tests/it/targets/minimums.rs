//! The specifications' targets promise the minimums that piglit tests drivers for.

use super::files::promised_limits;
use crate::support::Program;
use glwhy_gl::registry::ENUMS;
use std::collections::BTreeMap;

const FOLDER: &str = "/usr/lib/x86_64-linux-gnu/piglit/bin";

/// A test prints each limit's name, the least that it may be, and the driver's value.
fn minimums(test: &str) -> BTreeMap<u32, i64> {
    let program = Program::command(&[&format!("{FOLDER}/{test}"), "-auto"]).env("PIGLIT_PLATFORM", "surfaceless_egl");
    let row = |line: &str| {
        let mut words = line.split_whitespace();
        let name = words.next()?.split('[').next()?;
        Some((value_of(name)?, words.next()?.parse::<f64>().ok()? as i64))
    };
    // Of a limit with three values, the last counts. `minmax_gles3` gives one name to a second, smaller limit too.
    let run = program.alone();
    let (indexed, plain): (Vec<_>, Vec<_>) = run.stdout.lines().partition(|line| line.contains('['));
    plain.into_iter().rev().chain(indexed).filter_map(row).collect()
}

/// piglit has no upper bound for the first. The version asks more of the second than the extension that piglit tests.
const UNLIKE: [&str; 2] = ["GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT", "GL_MAX_COMPUTE_UNIFORM_BLOCKS"];

fn value_of(name: &str) -> Option<u32> {
    ENUMS.iter().find(|it| it.name == name).map(|it| it.value)
}

#[test]
fn each_limit_that_both_list_is_the_same() {
    let tests = [
        ("es2.0", "minmax_gles2"),
        ("es3.0", "minmax_gles3"),
        ("gl2.1", "gl-2.1-minmax"),
        ("gl3.0", "gl-3.0-minmax"),
        ("gl3.1", "gl-3.1-minmax"),
        ("gl3.2", "gl-3.2-minmax"),
        ("gl3.3", "gl-3.3-minmax"),
        ("gl4.0", "arb_tessellation_shader-minmax"),
        ("gl4.1", "gl-4.1-minmax"),
        ("gl4.2", "arb_shader_atomic_counters-minmax"),
        ("gl4.2", "arb_shader_image_load_store-minmax"),
        ("gl4.3", "arb_compute_shader-minmax"),
        ("gl4.3", "arb_shader_storage_buffer_object-minmax"),
    ];
    let mut differences = Vec::new();
    for (target, test) in tests {
        let (minimums, limits) = (minimums(test), promised_limits(target));
        let both: Vec<_> =
            limits.iter().filter_map(|(name, own)| Some((name, own, minimums.get(&value_of(name)?)?))).collect();
        assert!(both.len() >= 5, "{test} gave {minimums:?}");
        println!("{target}: {} limits compared with {test}", both.len());
        differences.extend(
            both.iter()
                .filter(|it| it.1 != it.2 && !UNLIKE.contains(&&**it.0))
                .map(|it| format!("{target} {test} {it:?}")),
        );
    }
    assert!(differences.is_empty(), "{differences:#?}");
}
