//! WGL's ways to make, share, switch and present.

use crate::kit::{assert_faults, marked, program};

#[test]
fn objects_keep_their_history_in_a_context_that_shares_them() {
    for way in ["share-lists", "share-attribs"] {
        let run = program("contexts", &[way]).watch(&[]);
        assert_faults(&run, &[(marked("contexts.c", "overrun"), 1)]);
        let related: Vec<_> = run.faults()[0].related.iter().filter_map(|related| related.line).collect();
        assert!(related.contains(&marked("contexts.c", "allocation").1), "{way}: {}", run.stderr);
        assert_eq!((run.status, run.stdout.trim()), (0, "error 501"), "{way}");
    }
}

#[test]
fn each_thread_has_its_own_context() {
    let run = program("contexts", &["threads"]).watch(&[]);
    assert_faults(&run, &[(marked("contexts.c", "thread"), 200)]);
    assert_eq!((run.status, run.stdout.trim()), (0, "error 0"));
}

#[test]
fn each_way_to_present_ends_one_frame() {
    let run = program("contexts", &["present"]).watch(&[]);
    run.assert_quiet();
    assert_eq!((run.status, run.report.frames), (0, 1 + 4 + 16));
}

#[test]
fn display_lists_that_the_system_fills_are_no_mistake() {
    // On Mesa 22, an empty glyph raises GL_OUT_OF_MEMORY. The program must hear of it as it does alone.
    let run = program("contexts", &["font"]).watch_unchanged(&[]);
    run.assert_quiet();
    assert_eq!((run.status, run.report.frames), (0, 10));
}

#[test]
fn a_context_whose_deletion_was_refused_is_still_known() {
    let run = program("contexts", &["refused-deletion"]).watch_unchanged(&[]);
    run.assert_quiet();
    assert!(run.stdout.starts_with("flags 0"), "{}", run.stdout);
}

#[test]
fn a_function_that_the_target_lacks_is_found_and_still_runs() {
    let run = program("contexts", &["newer-function"]).watch_unchanged(&["--target", "macos"]);
    assert_faults(&run, &[(marked("contexts.c", "newer"), 1)]);
    assert!(run.only("function-not-on-target").message.contains("4.1 core context lacks glCreateBuffers"));
}
