//! How the command starts a program: just as it would start alone, or not at all and with a reason.

use crate::support::{GLWHY, Program, Run};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

fn shell(script: &str) -> Program {
    Program::command(&["sh", "-c", script])
}

#[test]
fn keeps_the_programs_output_and_status() {
    for (script, status) in [("echo out; exit 3", 3), ("kill -KILL $$", 137), ("true", 0)] {
        let run = shell(script).watch_unchanged(&[]);
        assert_eq!((run.status, run.report.exit.unwrap().status as i32), (status, status));
    }
}

#[test]
fn everything_after_the_program_is_the_programs() {
    let folder = Program::command(&[]);
    assert_eq!(folder.glwhy(&["echo", "--json", "--", "-h", "run"]).stdout, "--json -- -h run\n");
    assert_eq!(folder.glwhy(&["--probe", "off", "echo", "--help", "x"]).stdout, "--help x\n");
}

#[test]
fn leaves_the_program_its_standard_input() {
    let program = Program::command(&["cat"]);
    program.write("input", "typed");
    let run = Run::of(program.watch_command(&[]).stdin(fs::File::open(program.path("input")).unwrap()));
    assert_eq!(run.stdout, "typed");
}

#[test]
fn a_program_that_cannot_run_gets_one_line_and_no_report() {
    let folder = Program::command(&[]);
    folder.write("plain", "");
    folder.write("my-script", "#!/no/such/shell\n");
    fs::set_permissions(folder.path("my-script"), Permissions::from_mode(0o755)).unwrap();
    let cases = [
        ("./missing", 127, "no such program"),
        ("my-script", 127, "did you mean ./my-script?"),
        ("./my-script", 127, "interpreter"),
        ("./plain", 126, "not executable"),
        ("/", 126, "folder"),
    ];
    for (name, status, reason) in cases {
        let run = folder.glwhy(&["run", "--json", "report.json", "--", name]);
        assert_eq!((run.status, run.stderr.lines().count()), (status, 1), "{}", run.stderr);
        assert!(run.stderr.contains(reason), "{}", run.stderr);
        assert!(!folder.path("report.json").exists());
    }
    assert!(folder.glwhy(&["explian"]).stderr.contains("did you mean `explain`?"));
}

#[test]
fn bad_options_are_refused_before_the_program_starts() {
    let folder = Program::command(&[]);
    let cases: [(&[&str], _); 7] = [
        (&["--json", "no/such/folder.json"], "cannot write a report to no/such/folder.json"),
        (&["--html", "."], "cannot write a report to ."),
        (&["--json", "same", "--sarif", "same"], "two reports"),
        (&["--baseline", "absent.json"], "cannot use the baseline absent.json"),
        (&["--frames", "0"], "--frames"),
        (&["--break", "crash-in-gl-cal"], "did you mean `crash-in-gl-call`?"),
        (&["--allow", "crash-in-gl-call", "--deny", "crash-in-gl-call"], "two of allow, warn and deny"),
    ];
    for (options, reason) in cases {
        let run = folder.glwhy(&[&["run"], options, &["--", "echo", "started"]].concat());
        assert_eq!((run.status, &*run.stdout), (125, ""), "{options:?}");
        assert!(run.stderr.contains(reason), "{}", run.stderr);
    }
}

#[test]
fn a_report_that_cannot_be_finished_fails_the_run_and_spares_the_others() {
    let run = shell("true").watch(&["--html", "/dev/full"]);
    assert_eq!((run.status, run.report.version), (125, 1));
    assert!(run.stderr.contains("cannot write a report to /dev/full"), "{}", run.stderr);
}

#[test]
fn says_why_no_gl_call_was_seen() {
    let source = "int main(void) { return 0; }";
    let cases = [
        (Program::from_source("main.c", source, &["-static"]), "linked statically"),
        (Program::from_source("main.c", source, &[]), "Vulkan"),
        (shell("exit 1"), "failed before its first GL call"),
    ];
    for (program, reason) in cases {
        let run = program.watch(&[]);
        assert!(run.report.remarks[0].contains(reason) && run.stderr.contains(reason), "{}", run.stderr);
        assert!(run.stderr.contains("no GL call was seen") && !run.stderr.contains("no errors"), "{}", run.stderr);
    }
}

/// What the program prints alone and under glwhy, when its parent has first run `prepare`.
fn inherited(words: &[&str], prepare: fn()) -> [String; 2] {
    let program = Program::command(words);
    let mut alone = Command::new(words[0]);
    alone.args(&words[1..]);
    [alone, program.watch_command(&[])].map(|mut command| {
        // SAFETY: each `prepare` makes only plain system calls.
        unsafe {
            command.pre_exec(move || {
                prepare();
                Ok(())
            })
        };
        let run = Run::of(&mut command);
        assert_eq!(run.status, 0, "{}", run.stderr);
        run.stdout
    })
}

#[test]
fn the_program_inherits_the_same_signal_handling() {
    fn unusual() {
        // SAFETY: the set is plain data, and no handler is installed.
        unsafe {
            for signal in [libc::SIGPIPE, libc::SIGCHLD, libc::SIGINT] {
                libc::signal(signal, libc::SIG_IGN);
            }
            let mut set = std::mem::zeroed();
            libc::sigaddset(&mut set, libc::SIGUSR1);
            libc::sigprocmask(libc::SIG_BLOCK, &set, std::ptr::null_mut());
        }
    }
    let words = ["grep", "-E", "^(Sig(Blk|Ign|Pnd)|ShdPnd)", "/proc/self/status"];
    let ([usual_alone, usual], [unusual_alone, unusual]) = (inherited(&words, || ()), inherited(&words, unusual));
    assert_ne!(usual_alone, unusual_alone);
    assert_eq!([usual, unusual], [usual_alone, unusual_alone]);
}

#[test]
fn the_program_inherits_the_same_descriptors() {
    fn rearrange() {
        // SAFETY: only descriptors of the new process change.
        unsafe {
            libc::dup2(1, 9);
            libc::close(0);
            libc::close(2);
        }
    }
    let script = "for n in 0 1 2 3 4 5 6 7 8 9; do if [ -e /proc/$$/fd/$n ]; then echo $n; fi; done";
    assert_eq!(inherited(&["sh", "-c", script], rearrange), ["1\n9\n", "1\n9\n"]);
}

fn preloaded(program: &Program) -> Vec<PathBuf> {
    let run = program.started_by(&["sh", "-c", "printf %s \"$LD_PRELOAD\""]).watch(&[]);
    assert!(!run.stderr.contains("ld.so"), "{}", run.stderr);
    run.stdout.split(':').map(PathBuf::from).collect()
}

#[test]
fn unpacks_the_library_only_where_no_one_else_can_write() {
    let folder = Program::command(&[]);
    let path = |name| folder.path(name).to_str().unwrap().to_owned();
    let with_cache = |name| folder.env("XDG_CACHE_HOME", &path(name)).env("XDG_RUNTIME_DIR", &path("runtime"));
    let library = &preloaded(&with_cache("cache"))[0];
    assert_eq!(library.parent().unwrap(), folder.path("cache/glwhy"));
    assert_eq!(fs::metadata(folder.path("cache/glwhy")).unwrap().permissions().mode() & 0o777, 0o700);

    let whole = fs::read(library).unwrap();
    fs::write(library, "cut short").unwrap();
    assert!(fs::read(&preloaded(&with_cache("cache"))[0]).unwrap() == whole);

    fs::set_permissions(folder.path("cache/glwhy"), Permissions::from_mode(0o777)).unwrap();
    for unfit in ["cache", "with space", "with:colon"] {
        assert!(preloaded(&with_cache(unfit))[0].starts_with(folder.path("runtime")), "{unfit}");
    }
}

#[test]
fn keeps_the_users_preloads_and_drops_an_outer_glwhys() {
    let folder = Program::command(&[]);
    let own = preloaded(&folder).remove(0);
    let list = preloaded(&folder.env("LD_PRELOAD", &format!("libm.so.6 {}", own.display())));
    assert_eq!(list, [own, "libm.so.6".into()]);
}

#[test]
fn a_signal_for_the_programs_parent_goes_to_the_real_one() {
    let script = format!("trap 'echo ready' USR1; '{GLWHY}' sh -c 'kill -USR1 $PPID; sleep 0.5'; echo $?");
    assert_eq!(shell(&script).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")).alone().stdout, "ready\n0\n");
}

#[test]
fn leaves_no_run_folder_behind() {
    let program = shell("ls \"$GLWHY_RUN_FOLDER\"");
    fs::create_dir(program.path("a b:c")).unwrap();
    assert_eq!(program.env("TMPDIR", "a b:c").watch(&[]).stdout, "channel\n");
    assert_eq!(fs::read_dir(program.path("a b:c")).unwrap().count(), 0);
}
