//! `glwhy shader` and `glwhy info`, which make their own contexts.

use crate::support::{GLWHY, Program};
use glwhy_cli_testkit::built;
use std::fs;

const CORE: &str = "#version 330 core\nout vec4 colour;\nvoid main() { colour = vec4(1); }\n";
const LEGACY: &str = "void main() { gl_FragColor = gl_Color; }\n";
const ES: &str = "#version 100\nvoid main() { gl_FragColor = vec4(1); }\n";
/// What a driver without the extension leads to.
const NO_ES: &str = "makes no OpenGL ES contexts";

#[test]
fn shader_makes_the_kind_of_context_that_the_version_asks_for() {
    let folder = Program::command(&[]);
    for (text, kind) in [(CORE, " core"), (LEGACY, " compatibility"), (ES, "OpenGL ES")] {
        folder.write("a.frag", text);
        let run = folder.glwhy(&["shader", "a.frag"]);
        let compiles = run.status == 0 && run.stdout.contains("a.frag compiles") && run.stdout.contains(kind);
        assert!(compiles || (text == ES && run.status == 125 && run.stderr.contains(NO_ES)), "{run:#?}");
    }
}

#[test]
fn shader_expands_wildcards() {
    let folder = Program::command(&[]);
    fs::create_dir(folder.path("old [1]")).unwrap();
    folder.write(r"old [1]\море.frag", CORE.replace("colour =", "color ="));
    folder.write(r"old [1]\SKY.FRAG", CORE);
    let run = folder.glwhy(&["shader", "--stage", "frag", r"old [1]\*.frag"]);
    assert!(run.status == 1 && run.stdout.contains("1 of 2 shaders failed"), "{run:#?}");
    assert!(run.stdout.contains(r"old [1]\море.frag:3") && run.stdout.contains("`colour`"), "{}", run.stdout);
    let run = folder.glwhy(&["shader", "*.vert"]);
    assert!(run.status == 125 && run.stderr.contains("no file matches *.vert"), "{}", run.stderr);
}

#[test]
fn info_watches_each_kind_of_context() {
    let run = Program::command(&[]).glwhy(&["info"]);
    let kinds = run.stdout.matches("  strategy  ").count() + run.stdout.matches(NO_ES).count();
    assert!(run.status == 0 && kinds == 3 && !run.stdout.contains("could not watch"), "{run:#?}");
    assert_eq!(run.stderr, "");
}

#[test]
fn microsofts_own_opengl_gets_advice() {
    let folder = Program::command(&[]);
    folder.write("a.frag", CORE);
    fs::copy(GLWHY, folder.path("glwhy.exe")).unwrap();
    fs::copy(built("microsoft_gl.dll"), folder.path("opengl32.dll")).unwrap();
    for words in [&["shader", "a.frag"][..], &["info"]] {
        let run = folder.started_by(&[folder.path("glwhy.exe").to_str().unwrap()]).args(words).alone();
        assert!(
            run.status == 125 && run.stderr.contains("OpenGL 1.1") && run.stderr.contains("Remote Desktop"),
            "{run:#?}"
        );
    }
}
