//! The layer holds on any stack, and beside any other thread. Each program sets an alarm, so a hang ends as a failure.

use crate::support::{Program, Run};

/// The stack that the layer may take between the program's call and the driver.
const WRAPPER_KIB: u32 = 4;

/// Insists that the program succeeds, and prints what it does alone.
fn watch(program: &Program, arguments: &[&str]) -> Run {
    let run = program.args(arguments).watch_unchanged(&[]);
    assert_eq!(run.status, 0, "{arguments:?}: {}", run.stderr);
    run
}

/// Insists that the errors and warnings are just the GL errors at these markers, each seen so many times.
fn assert_errors(run: &Run, program: &Program, expected: &[(&str, u64)]) {
    let line = |marker| Some(program.line_with(marker));
    let mut expected: Vec<_> = expected.iter().map(|&(marker, count)| (line(marker), count, true)).collect();
    let faults = run.faults();
    let found = faults.iter().map(|it| (it.location.as_ref().map(|place| place.line), it.count, it.gl_error.is_some()));
    let mut found: Vec<_> = found.collect();
    expected.sort();
    found.sort();
    assert_eq!(found, expected, "{}", run.stderr);
}

/// With no threads of its own and no cache, the driver takes the same stack in each run.
fn stacks() -> Program {
    Program::compile("stacks.c").env("LP_NUM_THREADS", "0").env("MESA_SHADER_CACHE_DISABLE", "true")
}

fn assert_found_on_small_stacks(mistake: &str, rule: &str) {
    let program = stacks().args(&["small", mistake]);
    // 16 KiB is the least that glibc gives a thread.
    let works_alone = |kib: &u32| program.args(&[&kib.to_string()]).alone().status == 0;
    let least = (16..256).step_by(4).find(works_alone).expect("the program works on some stack") + WRAPPER_KIB;
    for kib in std::iter::once(least).chain((least < 32).then_some(32)) {
        let run = watch(&program, &[&kib.to_string()]);
        assert_eq!(run.faults().iter().map(|it| &it.rule).collect::<Vec<_>>(), [rule], "{kib} KiB: {}", run.stderr);
    }
}

#[test]
fn an_error_is_explained_on_a_small_stack() {
    assert_found_on_small_stacks("error", "wrong-enum");
}

#[test]
fn a_failed_shader_is_explained_on_a_small_stack() {
    assert_found_on_small_stacks("shader", "shader-undeclared-name");
}

#[test]
fn an_empty_viewport_is_explained_on_a_small_stack() {
    assert_found_on_small_stacks("black", "viewport-misses-draw");
}

#[test]
fn black_output_is_explained_on_a_small_stack() {
    assert_found_on_small_stacks("faded", "output-black");
}

#[test]
fn nothing_is_read_above_the_arguments_of_a_call() {
    let program = stacks();
    let run = watch(&program, &["top"]);
    assert!(run.stdout.starts_with("texel 10 20 30"), "{}", run.stdout);
    assert_errors(&run, &program, &[("// from the top", 1)]);
}

#[test]
fn fibers_may_take_turns() {
    let program = stacks();
    assert_errors(&watch(&program, &["turns"]), &program, &[("// in each turn", 30)]);
}

const AROUND_THE_CALLBACK: &[(&str, u64)] = &[("// into the callback", 1), ("// afterwards", 3)];

fn assert_found_after_leaving_a_fiber(how: &str, fate: &str) {
    let program = stacks();
    for place in ["below", "above"] {
        assert_errors(&watch(&program, &[how, place, fate]), &program, AROUND_THE_CALLBACK);
    }
}

#[test]
fn a_callback_may_jump_out_of_a_fiber() {
    assert_found_after_leaving_a_fiber("jump", "keep");
}

#[test]
fn a_callback_may_jump_out_of_a_fiber_whose_stack_is_then_unmapped() {
    assert_found_after_leaving_a_fiber("jump", "unmap");
}

#[test]
fn a_callback_may_switch_fibers_for_good() {
    assert_found_after_leaving_a_fiber("switch", "keep");
}

#[test]
fn a_callback_may_switch_from_a_fiber_whose_stack_is_then_unmapped() {
    assert_found_after_leaving_a_fiber("switch", "unmap");
}

#[test]
fn a_callback_may_visit_another_fiber() {
    let program = stacks();
    for place in ["below", "above"] {
        let run = watch(&program, &["visit", place]);
        assert!(run.stdout.starts_with("the call returned"), "{}", run.stdout);
        assert_errors(&run, &program, &[AROUND_THE_CALLBACK, &[("// during the visit", 1)]].concat());
    }
}

#[test]
fn calls_from_below_an_abandoned_call_are_checked() {
    let program = stacks();
    assert_errors(&watch(&program, &["deeper"]), &program, AROUND_THE_CALLBACK);
}

fn assert_no_deadlock_with_loader_that(how: &str) {
    let program = Program::compile_with("display_lock.c", &["-lEGL", "-lGL", "-lX11"]);
    let under_x = program.started_by(&["xvfb-run", "-a", "-s", "-screen 0 320x240x24 -noreset", "./app"]);
    assert_errors(&watch(&under_x, &[how]), &program, &[("// in the loader", 5)]);
}

#[test]
fn a_loader_may_make_calls_while_it_holds_the_display() {
    assert_no_deadlock_with_loader_that("sleeps");
}

#[test]
fn a_draw_does_not_wait_for_the_display() {
    assert_no_deadlock_with_loader_that("waits");
}

#[test]
fn a_context_is_made_while_another_thread_sends_xcb_requests() {
    let program = Program::compile_with("xcb_thread.c", &["-lGL", "-lX11", "-l:libX11-xcb.so.1", "-l:libxcb.so.1"]);
    let run = program.started_by(&["xvfb-run", "-a", "./app"]).watch_unchanged(&[]);
    assert_eq!((run.status, &*run.stdout), (0, "refused 1, errors 1\n"));
}

/// A child has none of the driver's threads to wait for.
fn fork_and(deed: &str) -> (Program, Run) {
    let program = Program::compile("share_group.c").env("LP_NUM_THREADS", "0");
    let run = watch(&program, &["fork", deed]);
    assert!(run.stdout.starts_with("40 children, the last with status 0"), "{}", run.stdout);
    (program, run)
}

#[test]
fn a_child_that_is_forked_beside_a_busy_thread_may_make_calls() {
    let (program, run) = fork_and("calls");
    let line = Some(program.line_with("// in each child"));
    let in_children = run.faults().into_iter().filter(|it| it.location.as_ref().map(|place| place.line) == line);
    assert_eq!(in_children.map(|it| it.count).sum::<u64>(), 40, "{}", run.stderr);
}

#[test]
fn a_child_that_is_forked_beside_a_busy_thread_may_destroy_its_context() {
    fork_and("destroys");
}

#[test]
fn a_child_that_is_forked_beside_a_busy_thread_may_exit() {
    fork_and("exits");
}

#[test]
fn calls_are_checked_while_a_thread_ends() {
    let program = Program::compile("share_group.c");
    let expected = [("// in a thread_local's destructor", 5), ("// in a key's destructor", 10), ("// at the end", 1)];
    assert_errors(&watch(&program, &["destructors"]), &program, &expected);
}

#[test]
fn floating_point_traps_and_flags_are_the_programs_own() {
    let program = Program::compile("surroundings.c");
    for way in ["traps", "flags"] {
        watch(&program, &[way]).assert_quiet();
    }
}

#[test]
fn the_programs_own_fork_handlers_may_make_calls() {
    watch(&Program::compile("surroundings.c").env("LP_NUM_THREADS", "0"), &["forks"]).assert_quiet();
}
