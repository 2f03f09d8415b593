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
    program.shell_out(&["touch", "app"]);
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

#[test]
fn a_file_that_was_edited_since_the_build_is_not_quoted() {
    let program = located(&[]);
    program.shell_out(&["sh", "-c", "sleep 0.1; sed -i 's/0x1234/GL_BLEND/' located.c"]);
    let run = program.watch(&[]);
    assert_eq!(mistake(&run).place().unwrap(), format!("located.c:{}", program.line_with("// the mistake")));
    assert!(!run.stderr.contains("glEnable(GL_BLEND)") && run.stderr.contains("located.c is newer"), "{}", run.stderr);
}

/// A program that loads plug-ins, and two sources whose code differs only in a constant and in its line.
fn plug_ins() -> Program {
    let program = Program::compile("plug_ins.c");
    program.write("one.c", "void glEnable(int);\nvoid draw(void) { glEnable(0x1111); }\n");
    program.write("two.c", "void glEnable(int);\n\nvoid draw(void) { glEnable(0x2222); }\n");
    program
}

/// The call of each error, with its place and what is quoted there.
fn quotes(run: &Run) -> Vec<(&str, String, Option<&str>)> {
    fn quote(finding: &Finding) -> (&str, String, Option<&str>) {
        let text = finding.location.as_ref().and_then(|location| location.text.as_deref());
        (finding.call.as_deref().unwrap(), finding.place().unwrap(), text)
    }
    run.faults().into_iter().map(quote).collect()
}

#[test]
fn a_plug_in_does_not_inherit_the_lines_of_one_that_was_unloaded() {
    let program = plug_ins();
    program.shell_out(&["sh", "-c", "for name in one two; do gcc -g -shared -fPIC $name.c -o $name.so -lOpenGL; done"]);
    let run = program.args(&["./one.so", "./two.so", "./one.so"]).watch(&[]);
    let found: Vec<_> =
        quotes(&run).into_iter().zip(run.faults()).map(|((_, place, _), it)| (place, it.count)).collect();
    assert_eq!(found, [("one.c:2".into(), 2), ("two.c:3".into(), 1)], "{}", run.stderr);
}

#[test]
fn a_plug_in_that_is_rebuilt_while_the_program_runs_is_quoted_as_it_was_built() {
    for flags in ["-Wl,--build-id", "-Wl,--build-id=none"] {
        let build =
            |name| format!("sleep 0.1; cp {name}.c live.c; gcc -g -shared -fPIC {flags} live.c -o live.so -lOpenGL");
        let run = plug_ins().args(&[&build("one"), "./live.so", &build("two"), "./live.so"]).watch(&[]);
        let [(first_call, first_place, first), (_, second_place, second)] = &quotes(&run)[..] else {
            panic!("{}", run.stderr)
        };
        // On a busy machine, the first build is gone before glwhy has read it.
        assert!(first_call.contains("0x1111") && first.is_none_or(|text| text.contains("0x1111")), "{}", run.stderr);
        assert!(first_place != "live.c:3" && second_place == "live.c:3", "{}", run.stderr);
        assert!(second.is_some_and(|text| text.contains("0x2222")), "{}", run.stderr);
    }
}

#[test]
fn a_script_that_changes_while_it_runs_is_not_quoted() {
    let script = "import ctypes, sys, time
gl = ctypes.CDLL('./scene.so')
gl.open_context()
if sys.argv[1] == 'edit': time.sleep(0.1); open(__file__, 'w').write('another line\\n' * 9)
gl.make_mistake()
";
    let source =
        "#include \"example.h\"\nvoid open_context(void) { start(CORE_33); }\nvoid make_mistake(void) { glEnable(1); }";
    let program = Program::from_source("scene.c", source, &["-shared", "-fPIC", "-lEGL", "-lOpenGL"]);
    program.shell_out(&["mv", "app", "scene.so"]);
    program.write("game.py", script);
    for (action, text) in [("keep", Some("gl.make_mistake()")), ("edit", None)] {
        let run = program.started_by(&["/usr/bin/python3", "game.py", action]).watch(&[]);
        let location = mistake(&run).location.as_ref().unwrap();
        assert_eq!((location.to_string(), location.text.as_deref()), ("game.py:5".into(), text), "{}", run.stderr);
    }
}
