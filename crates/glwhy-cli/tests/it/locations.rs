//! Where a finding points, with each kind of debug info and with none.

use crate::support::{Program, Run};
use glwhy_report::Finding;

fn located(flags: &[&str]) -> Program {
    Program::compile_with("located.c", &[flags, &["-lEGL", "-lOpenGL"]].concat())
}

fn mistake(run: &Run) -> &Finding {
    assert_eq!(run.faults().len(), 1, "{}", run.stderr);
    run.faults()[0]
}

fn assert_points_at_the_mistake(program: &Program) {
    let run = program.watch(&[]);
    let [line, caller] = ["// the mistake", "// the caller"].map(|text| program.line_with(text));
    let stack: Vec<_> = mistake(&run).stack.iter().take(2).map(ToString::to_string).collect();
    assert_eq!(stack, [format!("set_up at located.c:{line}"), format!("main at located.c:{caller}")]);
    assert_eq!(mistake(&run).place().unwrap(), format!("located.c:{line}"));
    assert!(
        run.stderr.contains("|     glEnable(0x1234); // the mistake\n") && !run.stderr.contains("(-g)"),
        "{}",
        run.stderr
    );
}

#[test]
fn each_form_of_debug_info_gives_the_line_and_the_inlined_frames() {
    for flags in [&[][..], &["-O2"], &["-no-pie"], &["-gdwarf-4"], &["-gz"], &["-gsplit-dwarf"]] {
        assert_points_at_the_mistake(&located(flags));
    }
}

#[test]
fn a_separate_debug_file_is_used_unless_it_is_stale() {
    let program = located(&[]);
    program.shell_out(&["objcopy", "--only-keep-debug", "app", "app.debug"]);
    program.shell_out(&["objcopy", "--strip-all", "--add-gnu-debuglink=app.debug", "app"]);
    assert_points_at_the_mistake(&program);

    std::fs::copy(located(&["-O1"]).path("app"), program.path("app.debug")).unwrap();
    assert_eq!(mistake(&program.watch(&[])).location, None);
}

#[test]
fn without_debug_info_the_symbol_is_shown_and_g_suggested_once() {
    let source = "#include \"example.h\"\nint main(void) { start(CORE_33); glEnable(1); glDisable(2); }";
    for (flag, place) in [("-g0", "--> main (app+0x"), ("-s", "--> app+0x")] {
        let run = Program::from_source("main.c", source, &[flag, "-lEGL", "-lOpenGL"]).watch(&[]);
        assert_eq!((run.stderr.matches(place).count(), run.stderr.matches("(-g)").count()), (2, 1), "{}", run.stderr);
    }
}

#[test]
fn a_source_file_that_is_gone_still_gives_file_and_line() {
    let program = located(&[]);
    std::fs::remove_file(program.path("located.c")).unwrap();
    let stderr = program.watch(&[]).stderr;
    assert!(stderr.contains(&format!("--> located.c:{}", program.line_with("// the mistake"))), "{stderr}");
    assert!(stderr.contains("GL_INVALID_ENUM"), "{stderr}");
}

#[test]
fn source_saved_on_windows_or_in_latin_1_is_quoted() {
    let program = located(&[]);
    let source = std::fs::read_to_string(program.path("located.c")).unwrap().replace('\n', "\r\n");
    program.write("located.c", [b"\xef\xbb\xbf/* \xe9 */", source.as_bytes()].concat());
    assert_points_at_the_mistake(&program);
}

#[test]
fn a_loaders_debug_wrapper_is_skipped() {
    let source = "#include \"example.h\"
        void glad_debug_impl_glEnable(GLenum what) { glEnable(what); }
        int main(void) {
            start(CORE_33);
            glad_debug_impl_glEnable(1); // first
            glad_debug_impl_glEnable(2); // second
        }";
    let program = Program::from_source("main.c", source, &["-lEGL", "-lOpenGL"]);
    let run = program.watch(&[]);
    let lines: Vec<_> = run.faults().iter().map(|finding| finding.location.as_ref().unwrap().line).collect();
    assert_eq!(lines, [program.line_with("// first"), program.line_with("// second")]);
}
