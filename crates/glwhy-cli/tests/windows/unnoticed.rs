//! The program cannot tell that it is watched.

use crate::kit::{assert_faults, marked, place, program};

#[test]
fn the_last_error_is_kept_with_and_without_findings() {
    let program = program("last_error", &[]);
    let alone = program.alone();
    assert!(alone.status == 0 && alone.stdout.contains("glEnable(1): 12345"), "{}{}", alone.stdout, alone.stderr);
    for options in [&[][..], &["--strategy", "poll", "--probe", "all", "--why-pixel", "32,32"]] {
        let run = program.watch(options);
        assert_eq!(run.stdout.lines().collect::<Vec<_>>(), alone.stdout.lines().collect::<Vec<_>>(), "{options:?}");
        assert_faults(&run, &["import", "wglGetProcAddress"].map(|route| (marked("last_error.c", route), 4)));
    }
}

#[test]
fn a_small_stack_and_a_fiber_have_room_for_findings_and_experiments() {
    for way in ["thread", "fiber"] {
        let run = program("stacks", &[way]).watch(&[]);
        assert_eq!((run.status, run.stdout.trim()), (0, "done"), "{way}: {}", run.stderr);
        let mut places: Vec<_> = run.faults().iter().map(|finding| place(&finding.location)).collect();
        places.sort();
        assert_eq!(places, ["mistake", "draw", "afterwards"].map(|it| marked("stacks.c", it)), "{way}: {}", run.stderr);
    }
}
