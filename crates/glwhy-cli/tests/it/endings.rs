//! Nothing is lost, however the program ends and whatever standard error is.

use crate::support::{Program, Run};
use glwhy_report::{Finding, Report};
use std::fs::File;
use std::io::{BufRead, BufReader, PipeReader, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

fn endings() -> Program {
    Program::compile("endings.c")
}

/// The one mistake that the program repeats.
fn mistake(report: &Report) -> &Finding {
    let found: Vec<_> = report.findings.iter().filter(|found| found.function.as_deref() == Some("glEnable")).collect();
    assert_eq!(found.len(), 1, "{report:#?}");
    found[0]
}

#[test]
fn counts_are_exact_however_the_program_ends() {
    let program = endings();
    let cases = [
        ("return", 0, 100),
        ("segfault", 139, 100),
        ("abort", 134, 100),
        ("kill", 137, 100),
        ("_exit", 7, 100),
        ("exec", 0, 200),
        ("fork", 0, 200),
        ("daemon", 0, 200),
    ];
    for (ending, status, count) in cases {
        let run = program.args(&[ending]).watch(&[]);
        assert_eq!((run.status, mistake(&run.report).count, run.faults().len()), (status, count, 1), "{ending}");
        assert!(run.stderr.contains(&format!("1 error ({count} times)")), "{ending}: {}", run.stderr);
    }
}

#[test]
fn one_mistake_in_several_children_is_one_finding() {
    let run = endings().started_by(&["sh", "-c", "./app & ./app; wait; true"]).watch(&[]);
    assert_eq!((mistake(&run.report).count, run.stderr.matches("error[").count()), (200, 1));
}

#[test]
fn a_daemon_without_gl_is_not_waited_for() {
    let program = endings();
    for words in [&["sh", "-c", "sleep 60 >&- 2>&- & echo $!; ./app"][..], &["./app", "helper"]] {
        let daemon = program.started_by(words).watch(&[]).stdout.trim().parse().unwrap();
        assert_eq!(signal(daemon, libc::SIGKILL), 0, "glwhy waited until the daemon had ended");
    }
}

#[test]
fn a_crash_inside_a_call_names_the_call() {
    let program = endings();
    for words in [&["./app", "crash-in-gl"][..], &["sh", "-c", "./app crash-in-gl; exit $?"]] {
        let run = program.started_by(words).watch(&[]);
        let crash = run.only("crash-in-gl-call");
        assert_eq!((run.status, &*crash.message), (139, "the program died of SIGSEGV inside glBufferData"));
        assert_eq!(crash.location.as_ref().unwrap().line, program.line_with("// the crash"));
    }
}

#[test]
fn a_crash_that_a_script_hides_is_still_told() {
    let program = endings().started_by(&["sh", "-c", "./app crash-in-gl; true"]);
    let run = program.watch(&[]);
    // A finding where the kernel tells how a grandchild ended, and otherwise a remark.
    let place = format!("endings.c:{}", program.line_with("// the crash"));
    assert!(run.stderr.contains("inside glBufferData") && run.stderr.contains(&place), "{}", run.stderr);
}

#[test]
fn frames_ends_a_program_that_never_would() {
    let run = endings().args(&["frames"]).watch(&["--frames", "7"]);
    assert_eq!((run.status, run.report.frames, mistake(&run.report).count), (0, 7, 100));
}

fn signal(target: i32, signal: i32) -> i32 {
    // SAFETY: `kill` takes no pointers, and each target is a process or group that the test started.
    unsafe { libc::kill(target, signal) }
}

/// Starts glwhy and waits until the program prints its process id.
fn start(command: &mut Command) -> (Child, i32) {
    let mut glwhy = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(glwhy.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    (glwhy, line.trim().parse().unwrap())
}

fn finish(glwhy: Child) -> Run {
    glwhy.wait_with_output().unwrap().into()
}

#[test]
fn a_signal_to_glwhy_or_its_group_reaches_the_program_once() {
    let program = endings().args(&["count-signals"]);
    for (number, sign) in [(libc::SIGTERM, 1), (libc::SIGTERM, -1), (libc::SIGINT, 1), (libc::SIGINT, -1)] {
        let (glwhy, _) = start(program.watch_command(&[]).process_group(0));
        signal(sign * glwhy.id() as i32, number);
        let run = finish(glwhy);
        assert_eq!((run.status, &*run.stdout), (0, "caught 1\n"), "signal {number}, sign {sign}");
    }
}

#[test]
fn ctrl_c_at_a_terminal_reaches_the_program_once() {
    let program = endings().args(&["count-signals"]);
    let mut command = program.watch_command(&[]);
    // SAFETY: `openpty` fills in two descriptors that nothing else owns. The closure makes only plain system calls.
    let mut keyboard = unsafe {
        let (mut keyboard, mut terminal) = (0, 0);
        assert_eq!(
            libc::openpty(&mut keyboard, &mut terminal, std::ptr::null_mut(), std::ptr::null(), std::ptr::null()),
            0
        );
        command.stdin(File::from_raw_fd(terminal)).pre_exec(|| {
            libc::setsid();
            libc::ioctl(0, libc::TIOCSCTTY, 0);
            Ok(())
        });
        File::from_raw_fd(keyboard)
    };
    let (glwhy, _) = start(&mut command);
    keyboard.write_all(b"\x03").unwrap();
    assert_eq!(finish(glwhy).stdout, "caught 1\n");
    assert_eq!(mistake(&program.report()).count, 100);
}

#[test]
fn a_finding_is_shown_at_once_and_survives_a_fatal_signal() {
    let program = endings().args(&["sleep"]);
    let (mut glwhy, _) = start(&mut program.watch_command(&[]));
    let mut first_word = [0; 5];
    glwhy.stderr.as_mut().unwrap().read_exact(&mut first_word).unwrap();
    signal(glwhy.id() as i32, libc::SIGTERM);
    assert_eq!((&first_word, finish(glwhy).status), (b"error", 143));
    let report = program.report();
    assert_eq!((mistake(&report).count, report.exit.clone().unwrap().signal.unwrap()), (100, "SIGTERM".into()));
}

#[test]
fn killing_glwhy_kills_the_program() {
    let program = endings().args(&["sleep"]).env("TMPDIR", ".");
    let (mut glwhy, id) = start(&mut program.watch_command(&[]));
    glwhy.kill().unwrap();
    glwhy.wait().unwrap();
    let is_asleep = || std::fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| !stat.contains(") Z "));
    assert!((0..2000).map(|_| std::thread::sleep(Duration::from_millis(10))).any(|()| !is_asleep()));
}

#[test]
fn a_useless_standard_error_stops_nothing() {
    let program = endings().args(&["_exit"]);
    let (reader, broken) = std::io::pipe().unwrap();
    drop(reader);
    for stderr in [Stdio::from(broken), File::create("/dev/full").unwrap().into()] {
        assert_eq!(program.watch_command(&[]).stderr(stderr).status().unwrap().code(), Some(7));
        assert_eq!(mistake(&program.report()).count, 100);
        std::fs::remove_file(program.path("report.json")).unwrap();
    }
    let closed = format!("'{}' run --json report.json ./app _exit 2>&-", crate::support::GLWHY);
    assert_eq!(program.started_by(&["sh", "-c", &closed]).alone().status, 7);
    assert_eq!(mistake(&program.report()).count, 100);
}

/// Starts glwhy with a standard error that is full, and waits until it has written the report.
fn start_behind_a_pager(program: &Program) -> (Child, PipeReader) {
    let (pager, mut full) = std::io::pipe().unwrap();
    // SAFETY: the descriptor is open, and the request takes no argument.
    let capacity = unsafe { libc::fcntl(full.as_raw_fd(), libc::F_GETPIPE_SZ) };
    full.write_all(&vec![b' '; capacity as usize]).unwrap();
    let glwhy = program.watch_command(&[]).stderr(full).spawn().unwrap();
    assert!(
        (0..6000).map(|_| std::thread::sleep(Duration::from_millis(10))).any(|()| program.path("report.json").exists())
    );
    (glwhy, pager)
}

#[test]
fn a_pager_that_pauses_holds_up_no_report_and_gets_everything() {
    let (mut glwhy, pager) = start_behind_a_pager(&endings().args(&["_exit"]));
    std::thread::sleep(Duration::from_secs(4));
    let text = std::io::read_to_string(pager).unwrap();
    assert!(text.contains("error[") && text.contains("1 error (100 times)"), "{}", text.trim());
    assert_eq!(glwhy.wait().unwrap().code(), Some(7));
}

#[test]
fn a_signal_ends_the_wait_for_a_reader() {
    let (mut glwhy, _pager) = start_behind_a_pager(&endings().args(&["_exit"]));
    // One that comes just as the report is written is taken to be for the program.
    let has_ended = |_| {
        signal(glwhy.id() as i32, libc::SIGTERM);
        std::thread::sleep(Duration::from_millis(100));
        glwhy.try_wait().unwrap().is_some()
    };
    assert!((0..200).any(has_ended));
}

#[test]
fn an_address_sanitizer_build_runs() {
    let program = Program::compile_with("endings.c", &["-fsanitize=address", "-lEGL", "-lOpenGL"]);
    let run = program.args(&["_exit"]).watch(&[]);
    assert_eq!((run.status, mistake(&run.report).count), (7, 100), "{}", run.stderr);
}
