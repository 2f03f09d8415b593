//! Objects and calls that outlive their context, and objects that were deleted long ago.

use crate::support::Program;
use glwhy_report::Severity;

fn program(body: &str) -> Program {
    Program::from_source("main.c", &format!("#include \"example.h\"\n{body}"), &["-lEGL", "-lOpenGL"])
}

#[test]
fn deleting_after_the_context_is_gone_is_one_note() {
    let run = program(
        "static GLuint texture;
        static void *tidy(void *unused) { glDeleteTextures(1, &texture); return NULL; }
        int main(void) {
            start(CORE_33);
            GLuint drawing = use_plain(), corners = triangle();
            texture = texture_2d(4, 4);
            finish();
            glUseProgram(0);
            glDeleteProgram(drawing);
            glActiveTexture(GL_TEXTURE0);
            glBindBuffer(GL_ARRAY_BUFFER, corners);
            glUnmapBuffer(GL_ARRAY_BUFFER);
            glDeleteBuffers(1, &corners);
            pthread_t thread;
            pthread_create(&thread, NULL, tidy, NULL);
            pthread_join(thread, NULL);
        }",
    )
    .watch(&["--notes"]);
    let note = run.only("no-current-context");
    assert_eq!((note.severity, note.count), (Severity::Note, 7));
}

#[test]
fn binding_to_draw_after_the_context_is_gone_is_an_error() {
    let run = program(
        "int main(void) {
            start(CORE_33);
            GLuint corners = triangle();
            finish();
            glBindBuffer(GL_ARRAY_BUFFER, corners);
        }",
    )
    .watch(&[]);
    assert_eq!(run.only("no-current-context").severity, Severity::Error);
}

#[test]
fn the_calls_of_a_thread_without_a_context_are_one_error() {
    let run = program(
        "static GLuint texture;
        static void *load(void *unused) { glDeleteTextures(1, &texture); texture_2d(4, 4); return NULL; }
        int main(void) {
            start(CORE_33);
            texture = texture_2d(4, 4);
            pthread_t thread;
            pthread_create(&thread, NULL, load, NULL);
            pthread_join(thread, NULL);
        }",
    )
    .watch(&[]);
    let error = run.only("no-current-context");
    assert_eq!(
        (error.severity, error.count, error.function.as_deref()),
        (Severity::Error, 5, Some("glDeleteTextures"))
    );
}

#[test]
fn names_from_a_destroyed_context_are_one_finding() {
    for (api, remade) in [("CORE_33", ""), ("ES_20", "drawing = use_textured(); triangle();")] {
        let run = program(&format!(
            "int main(void) {{
                start({api});
                GLuint drawing = use_textured(), texture = texture_2d(4, 4);
                eglDestroyContext(display, context);
                eglMakeCurrent(display, surface, surface, new_context({api}, EGL_NO_CONTEXT));
                {remade}
                glUseProgram(drawing);
                glBindTexture(GL_TEXTURE_2D, texture);
                if (started_api == ES_20) glDrawArrays(GL_TRIANGLES, 0, 3);
            }}"
        ))
        .watch(&[]);
        assert!(matches!(run.faults()[..], [it] if it.message.contains("destroyed")), "{}", run.stderr);
    }
}

#[test]
fn a_deleted_texture_is_called_deleted_however_many_follow_it() {
    let run = program(
        "int main(void) {
            start(CORE_33);
            static GLuint textures[20000];
            glGenTextures(20000, textures);
            for (int i = 0; i < 20000; i += 2) {
                glDeleteTextures(1, &textures[i]);
                glDeleteTextures(1, &textures[i + 1]);
            }
            glBindTexture(GL_TEXTURE_2D, textures[18000]);
            glBindTexture(GL_TEXTURE_2D, 30000);
        }",
    )
    .watch(&[]);
    assert!(run.only("deleted-object").message.ends_with("deleted long ago"), "{}", run.stderr);
    assert!(run.only("name-never-made").message.contains("30000"));
}
