//! Builds C programs and runs them, alone and under glwhy.
//!
//! ```ignore
//! let program = Program::compile("bad_enum.c");
//! let run = program.env("MESA_GL_VERSION_OVERRIDE", "3.3").watch(&["--strategy", "poll"]);
//! assert_eq!(run.only("gl-error").location.as_ref().unwrap().line, program.line_with("// here"));
//! ```

use glwhy_report::{Finding, Report, Severity};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Output};
use std::rc::Rc;
use std::sync::LazyLock;
use tempfile::TempDir;

pub const GLWHY: &str = env!("CARGO_BIN_EXE_glwhy");
pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
pub const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs");

/// A folder with `example.h` precompiled, since reading GL's headers is most of a small program's compile.
static PRECOMPILED: LazyLock<String> = LazyLock::new(|| {
    let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/precompiled");
    fs::create_dir_all(folder).unwrap();
    let made = tempfile::NamedTempFile::new_in(folder).unwrap().into_temp_path();
    let run = Run::of(Command::new("gcc").args(["-g", "-pthread", &format!("{PROGRAMS}/example.h"), "-o"]).arg(&made));
    assert_eq!(run.status, 0, "{}", run.stderr);
    made.persist(format!("{folder}/example.h.gch")).unwrap();
    folder.into()
});

/// The glwhy command, kept away from the user's own cache and colour settings.
pub fn glwhy() -> Command {
    let mut command = Command::new(GLWHY);
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command
}

/// A program in a scratch folder of its own, which is also its working folder.
#[derive(Clone)]
pub struct Program {
    folder: Rc<TempDir>,
    source: String,
    words: Vec<String>,
    environment: Vec<(String, String)>,
}

/// What a command did.
#[derive(Debug)]
pub struct Run {
    /// As a shell gives it: 128 + n for signal n.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    /// Empty unless the run came from [`Program::watch`].
    pub report: Report,
}

impl Program {
    /// Compiles `tests/programs/NAME` with `gcc -g`, linked with EGL and OpenGL.
    pub fn compile(name: &str) -> Self {
        Self::compile_with(name, &["-lEGL", "-lOpenGL"])
    }

    /// The same with other flags, which follow the source and must name every library.
    pub fn compile_with(name: &str, flags: &[&str]) -> Self {
        let path = Path::new(PROGRAMS).join(name);
        let source = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let beside = format!("-I{}", path.parent().unwrap().display());
        Self::from_source(path.file_name().unwrap().to_str().unwrap(), &source, &[&[&*beside], flags].concat())
    }

    /// Compiles this text as the file `name`, to `./app`. It can include the headers in `tests/programs`.
    pub fn from_source(name: &str, source: &str, flags: &[&str]) -> Self {
        let program = Self { source: source.into(), ..Self::command(&["./app"]) };
        program.write(name, source);
        // With a sanitizer, gcc crashes on a header that was precompiled without one.
        let first = if flags.iter().any(|it| it.starts_with("-fsanitize")) { PROGRAMS } else { &PRECOMPILED };
        program.shell_out(
            &[&["gcc", "-g", "-I", first, "-I", PROGRAMS, name, "-o", "app"], flags, &["-lm", "-pthread"]].concat(),
        );
        program
    }

    /// `main.c`, which starts a context, gives it the triangle of `example.h`, and then runs these statements.
    pub fn drawing(api: &str, statements: &str) -> Self {
        Self::from_source("main.c", &drawing_source(api, statements), &["-lEGL", "-lOpenGL"])
    }

    /// `tests/programs/scenes/NAME.c`, with each text replaced once.
    pub fn scene(name: &str, edits: &[(&str, &str)]) -> Self {
        let edit = |source: String, &(old, new): &(&str, &str)| {
            assert!(source.contains(old), "{name}.c lacks {old}");
            source.replacen(old, new, 1)
        };
        let source = edits.iter().fold(fs::read_to_string(format!("{PROGRAMS}/scenes/{name}.c")).unwrap(), edit);
        Self::from_source(&format!("{name}.c"), &source, &[&format!("-I{PROGRAMS}/scenes"), "-lEGL", "-lOpenGL"])
    }

    /// A program that exists already, with its arguments.
    pub fn command(words: &[&str]) -> Self {
        let folder = Rc::new(TempDir::new().unwrap());
        Self { folder, source: String::new(), words: Vec::new(), environment: Vec::new() }.args(words)
    }

    pub fn args(&self, words: &[&str]) -> Self {
        let mut program = self.clone();
        program.words.extend(words.iter().map(|&word| word.to_owned()));
        program
    }

    /// Another command line in the same folder, such as a script that starts `./app`.
    pub fn started_by(&self, words: &[&str]) -> Self {
        Self { words: Vec::new(), ..self.clone() }.args(words)
    }

    pub fn env(&self, name: &str, value: &str) -> Self {
        let mut program = self.clone();
        program.environment.push((name.into(), value.into()));
        program
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// The number of the one source line that holds this text.
    pub fn line_with(&self, text: &str) -> u32 {
        let lines: Vec<_> = (1..).zip(self.source.lines()).filter(|(_, line)| line.contains(text)).collect();
        assert_eq!(lines.len(), 1, "{text:?} must be on exactly one line: {lines:?}");
        lines[0].0
    }

    /// Runs a tool in the folder, and insists that it succeeds.
    pub fn shell_out(&self, words: &[&str]) -> Run {
        let run = self.started_by(words).alone();
        assert_eq!(run.status, 0, "{words:?} failed:\n{}", run.stderr);
        run
    }

    pub fn alone(&self) -> Run {
        Run::of(self.in_folder(Command::new(&self.words[0])).args(&self.words[1..]))
    }

    /// `glwhy run --json report.json OPTIONS -- PROGRAM`, with the report parsed.
    pub fn watch(&self, options: &[&str]) -> Run {
        let _ = fs::remove_file(self.path("report.json"));
        let run = Run::of(&mut self.watch_command(options));
        assert!(self.path("report.json").exists(), "no report; status {}:\n{}", run.status, run.stderr);
        Run { report: self.report(), ..run }
    }

    /// Like [`Self::watch`], and insists that the program prints and exits as it does alone.
    pub fn watch_unchanged(&self, options: &[&str]) -> Run {
        let (alone, watched) = (self.alone(), self.watch(options));
        assert_eq!((watched.status, &watched.stdout), (alone.status, &alone.stdout), "{}", watched.stderr);
        watched
    }

    /// The command behind [`Self::watch`], for a test that starts it in its own way.
    pub fn watch_command(&self, options: &[&str]) -> Command {
        let mut command = self.in_folder(glwhy());
        command.args(["run", "--json", "report.json"]).args(options).arg("--").args(&self.words);
        command
    }

    /// Runs glwhy in the folder with just these arguments.
    pub fn glwhy(&self, arguments: &[&str]) -> Run {
        Run::of(self.in_folder(glwhy()).args(arguments))
    }

    pub fn report(&self) -> Report {
        serde_json::from_slice(&fs::read(self.path("report.json")).unwrap()).unwrap()
    }

    pub fn in_folder(&self, mut command: Command) -> Command {
        command.current_dir(self.folder.path()).envs(self.environment.iter().cloned());
        command
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}")).into()
    }

    /// The errors and warnings.
    pub fn faults(&self) -> Vec<&Finding> {
        self.report.findings.iter().filter(|finding| finding.severity > Severity::Note).collect()
    }

    /// The one finding of this rule.
    pub fn only(&self, rule: &str) -> &Finding {
        let found: Vec<_> = self.report.findings.iter().filter(|finding| finding.rule == rule).collect();
        assert_eq!(found.len(), 1, "expected one finding of {rule}:\n{}", self.stderr);
        found[0]
    }

    /// Insists that GL calls were seen and drew no error or warning.
    pub fn assert_quiet(&self) {
        assert!(self.report.calls > 0 && self.faults().is_empty(), "{}", self.stderr);
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            status: as_a_shell_gives(output.status),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            report: Report::default(),
        }
    }
}

fn as_a_shell_gives(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap()
}

/// The text of [`Program::drawing`].
pub fn drawing_source(api: &str, statements: &str) -> String {
    format!("#include \"example.h\"\nint main(void) {{ start({api}); triangle(); {statements} }}")
}

/// Insists that a committed file holds this text. With `GLWHY_UPDATE=1`, writes it instead.
pub fn assert_file_holds(path: &str, text: &str) {
    if std::env::var_os("GLWHY_UPDATE").is_some() {
        fs::write(path, text).unwrap();
    }
    let stored = fs::read_to_string(path).unwrap_or_default();
    let difference = stored.lines().chain([""]).zip(text.lines().chain([""])).find(|(old, new)| old != new);
    assert!(stored == text, "{path} is stale; run this test with GLWHY_UPDATE=1. First difference: {difference:#?}");
}
