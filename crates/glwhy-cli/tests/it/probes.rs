//! The probes as a whole. Each cause has its own example, on its rule's page.

use crate::support::{Program, Run};
use glwhy_report::{Finding, Verdict};

const LIBRARIES: &[&str] = &["-lEGL", "-lOpenGL"];

/// A program whose `offset` moves its triangle, as `move(x)` sets it.
fn moving(context: &str, statements: &str) -> Program {
    let source = format!(
        r#"#include "example.h"
        #define move(x) glUniform1f(glGetUniformLocation(made, "offset"), x)
        int main(void) {{
            start({context});
            GLuint made = use("attribute vec4 position; uniform float offset;"
                "void main() {{ gl_Position = position + vec4(offset, 0.0, 0.0, 0.0); }}",
                "void main() {{ gl_FragColor = vec4(1.0); }}");
            triangle();
            {statements}
        }}"#
    );
    Program::from_source("main.c", &source, LIBRARIES)
}

fn off_screen() -> Program {
    moving("CORE_33", "move(-5); EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }")
}

fn sole_fault<'a>(run: &'a Run, rule: &str) -> &'a Finding {
    assert_eq!(run.faults().len(), 1, "{}", run.stderr);
    run.only(rule)
}

fn blocked_stage(finding: &Finding) -> Option<&str> {
    finding.stages.iter().find(|stage| stage.verdict == Verdict::Blocked).map(|stage| stage.name.as_str())
}

#[test]
fn experiments_leave_no_trace() {
    let program = Program::compile("traceless.c");
    let contexts = [
        program.args(&["core"]),
        program.args(&["compat"]),
        program.args(&["compat"]).env("MESA_GL_VERSION_OVERRIDE", "2.1"),
        program.args(&["es"]),
        program.args(&["es"]).env("MESA_GLES_VERSION_OVERRIDE", "2.0"),
    ];
    for program in contexts {
        let run = program.watch_unchanged(&["--probe", "all"]);
        assert!(run.stdout.contains("colour"), "{}", run.stderr);
        assert_eq!(blocked_stage(run.only("all-faces-culled")), Some("culling"));
    }
}

#[test]
fn a_cause_comes_with_its_stage_its_input_and_pictures() {
    let run = off_screen().watch(&["--pictures"]);
    let finding = sole_fault(&run, "geometry-outside-view");
    assert_eq!(blocked_stage(finding), Some("positions"));
    assert!(finding.notes.contains(&"`offset` is -5".to_owned()), "{}", run.stderr);
    assert_eq!(finding.related[0].message, "`offset` set here");
    assert_eq!(finding.pictures.len(), 1);

    let culled =
        "move(0); glEnable(GL_CULL_FACE); glFrontFace(GL_CW); EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }";
    let culled = moving("CORE_33", culled);
    assert_eq!(culled.watch(&["--pictures"]).only("all-faces-culled").pictures.len(), 2);
    assert_eq!(culled.watch(&[]).only("all-faces-culled").pictures.len(), 0);
}

#[test]
fn a_driver_that_draws_nothing_proves_nothing() {
    off_screen().env("GALLIUM_NOOP", "1").watch(&["--probe", "all"]).assert_quiet();
}

#[test]
fn probes_can_be_turned_off() {
    off_screen().watch(&["--probe", "off"]).assert_quiet();
}

#[test]
fn every_form_of_draw_is_examined() {
    let draws = [
        "glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 2);",
        "glMultiDrawArrays(GL_TRIANGLES, (GLint[]){0, 0}, (GLsizei[]){3, 3}, 2);",
        "buffer(GL_DRAW_INDIRECT_BUFFER, 16, (GLuint[]){3, 2, 0, 0}); glDrawArraysIndirect(GL_TRIANGLES, 0);",
        "buffer(GL_ELEMENT_ARRAY_BUFFER, 6, (GLubyte[]){0, 1, 2, 1, 2, 0}); glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_BYTE, 0);",
    ];
    for draw in draws {
        let run = moving("CORE_45", &format!("move(5); glClear(GL_COLOR_BUFFER_BIT); {draw} present();")).watch(&[]);
        let message = &sole_fault(&run, "geometry-outside-view").message;
        assert!(message.starts_with("the window stays black: both triangles"), "{draw}: {message}");
    }
}

#[test]
fn a_program_that_never_ends_a_frame_is_explained() {
    let program =
        moving("ES_20", "move(5); glClear(GL_COLOR_BUFFER_BIT); glDrawArrays(GL_TRIANGLES, 0, 3); glFinish();");
    sole_fault(&program.watch(&[]), "geometry-outside-view");
}

#[test]
fn a_window_that_goes_black_later_is_explained() {
    let frames = |count: u32, change: &str| {
        let frame = "glClear(GL_COLOR_BUFFER_BIT); glDrawArrays(GL_TRIANGLES, 0, 3); present();";
        let statements = format!("move(0); for (int at = 0; at < {count}; at++) {{ if (at == 40) {change}; {frame} }}");
        moving("CORE_33", &statements).watch(&[])
    };
    let run = frames(60, "glViewport(0, 0, 0, 0)");
    assert!(sole_fault(&run, "viewport-misses-draw").message.starts_with("the window goes black"));
    // Things may leave the screen for a while.
    frames(100, "move(5)").assert_quiet();
    sole_fault(&frames(250, "move(5)"), "geometry-outside-view");
}

#[test]
fn an_empty_texture_is_traced_to_the_pass_that_should_fill_it() {
    let program = moving(
        "CORE_33",
        "move(5);
        GLuint show = use_textured(), target = render_target(SIZE, SIZE);
        GLint picture;
        glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &picture);
        glBindTexture(GL_TEXTURE_2D, picture);
        EACH_FRAME {
            glBindFramebuffer(GL_FRAMEBUFFER, target), glUseProgram(made), glClear(GL_COLOR_BUFFER_BIT);
            for (int at = 0; at < 100; at++) glDrawArrays(GL_TRIANGLES, 0, 3); // scene
            glBindFramebuffer(GL_FRAMEBUFFER, 0), glUseProgram(show);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }",
    );
    let run = program.watch(&[]);
    assert_eq!(
        sole_fault(&run, "geometry-outside-view").location.as_ref().unwrap().line,
        program.line_with("// scene")
    );
}

#[test]
fn a_failed_call_that_explains_the_blank_window_stands_alone() {
    let run = moving("CORE_33", "move(0); EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, -3); }").watch(&[]);
    sole_fault(&run, "negative-size");
}

#[test]
fn why_draw_answers_for_a_line_or_a_group() {
    let program = moving(
        "CORE_45",
        "EACH_FRAME {
            move(0), glDrawArrays(GL_TRIANGLES, 0, 3); // shows
            glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, \"crowd\");
            for (int at = 0; at < 3; at++) move(0.5f + 2 * at), glDrawArrays(GL_TRIANGLES, 0, 3); // leaves
            glPopDebugGroup();
        }",
    );
    let ask = |text: &str| program.watch(&["--why-draw", &format!("main.c:{}", program.line_with(text))]);
    let run = ask("// shows");
    assert!(run.only("why-draw").stages.iter().all(|stage| stage.verdict == Verdict::Passed), "{}", run.stderr);
    for run in [ask("// leaves"), program.watch(&["--why-draw", "crowd"])] {
        run.assert_quiet();
        assert_eq!(blocked_stage(run.only("why-draw")), Some("positions"));
        assert!(run.only("why-draw").notes.contains(&"`offset` is 2.5".to_owned()), "{}", run.stderr);
    }
    assert!(ask("glPopDebugGroup").stderr.contains("no draw was made at"));
}

/// Draws into a framebuffer object for `rounds` rounds and never swaps, as a test or a toolkit's widget does.
fn headless(rounds: u32, each_round: &str) -> Run {
    let statements = format!(
        "surface = eglCreatePbufferSurface(display, config, (EGLint[]){{EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE}});
        eglMakeCurrent(display, surface, surface, context);
        render_target(SIZE, SIZE);
        glViewport(0, 0, SIZE, SIZE);
        glEnable(GL_CULL_FACE);
        move(0);
        for (int round = 0; round < {rounds}; round++) {{
            glClear(GL_COLOR_BUFFER_BIT);
            {each_round};
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }}"
    );
    moving("CORE_33", &statements).watch_unchanged(&[])
}

#[test]
fn a_target_that_stays_blank_is_explained_in_a_context_that_never_swaps() {
    for rounds in [1, 2000] {
        sole_fault(&headless(rounds, "glFrontFace(GL_CW)"), "all-faces-culled");
    }
    headless(2000, "glFrontFace(round < 3 ? GL_CW : GL_CCW)").assert_quiet();

    // This passes the limits on draws and clears in too few rounds for the clock to matter.
    let busy =
        "for (int at = 0; round >= 2 && at < 400; at++) glClear(GL_DEPTH_BUFFER_BIT), glDrawArrays(GL_TRIANGLES, 0, 3)";
    sole_fault(&headless(8, &format!("glFrontFace(GL_CW); {busy}")), "all-faces-culled");
    headless(8, &format!("glFrontFace(round < 6 ? GL_CW : GL_CCW); {busy}")).assert_quiet();
}

#[test]
fn inputs_that_one_helper_sets_are_shown_at_its_callers() {
    let source = r#"#include "example.h"
        static void set(GLuint made, const char *name, float value) { glUniform1f(glGetUniformLocation(made, name), value); }
        int main(void) {
            start(CORE_33);
            GLuint made = use("attribute vec4 position; uniform float x, y;"
                "void main() { gl_Position = position + vec4(x, y, 0.0, 0.0); }", "void main() { gl_FragColor = vec4(1.0); }");
            triangle();
            set(made, "x", 5);
            set(made, "y", 6);
            EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
        }"#;
    let program = Program::from_source("main.c", source, LIBRARIES);
    let run = program.watch(&[]);
    let lines: Vec<_> = run.only("geometry-outside-view").related.iter().filter_map(|related| related.line).collect();
    assert_eq!(lines, [program.line_with("\"x\", 5"), program.line_with("\"y\", 6")], "{}", run.stderr);
}

#[test]
fn a_toolkit_is_not_blamed_for_a_widget_that_is_black() {
    let statements = "EGLContext widget = new_context(CORE_33, context);
        GLint picture;
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, widget);
        render_target(SIZE, SIZE);
        glGetIntegerv(GL_TEXTURE_BINDING_2D, &picture);
        glClear(GL_COLOR_BUFFER_BIT);
        glFinish();
        eglMakeCurrent(display, surface, surface, context);
        use_textured();
        glBindTexture(GL_TEXTURE_2D, picture);
        EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }";
    moving("CORE_33", statements).watch(&[]).assert_quiet();
}

#[test]
fn smooth_lines_in_a_multisampled_target_stay_as_they_are_alone() {
    let statements = r#"GLuint scene, samples;
        static unsigned char pixels[SIZE * SIZE * 4];
        glCreateFramebuffers(1, &scene);
        glCreateRenderbuffers(1, &samples);
        glNamedRenderbufferStorageMultisample(samples, 4, GL_RGBA8, SIZE, SIZE);
        glNamedFramebufferRenderbuffer(scene, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, samples);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, scene);
        glClear(GL_COLOR_BUFFER_BIT);
        glEnable(GL_LINE_SMOOTH);
        move(0);
        glDrawArrays(GL_LINE_LOOP, 0, 3);
        glBlitNamedFramebuffer(scene, 0, 0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        long sum = 0;
        for (size_t at = 0; at < sizeof pixels; at++) sum += pixels[at];
        printf("%ld", sum);"#;
    assert_ne!(moving("COMPAT_45", statements).watch_unchanged(&["--probe", "all"]).stdout, "0");
}

#[test]
fn a_hunt_that_is_spread_over_frames_finds_what_one_frame_finds() {
    for size in [64, 1024] {
        let statements = format!(
            "surface = eglCreatePbufferSurface(display, config, (EGLint[]){{EGL_WIDTH, {size}, EGL_HEIGHT, {size}, EGL_NONE}});
            eglMakeCurrent(display, surface, surface, context);
            glViewport(0, 0, {size}, {size});
            GLuint black = use_colour(\"uniform float light;\", \"vec4(light)\");
            for (int frame = 0; frame < 200; frame++) {{
                glClear(GL_COLOR_BUFFER_BIT);
                glUseProgram(black);
                glDrawArrays(GL_TRIANGLES, 0, 3);
                glUseProgram(made);
                move(frame < 20 ? 0 : -5);
                glDrawArrays(GL_TRIANGLES, 0, 3);
                present();
            }}"
        );
        let run = moving("CORE_33", &statements).watch(&["--allow", "uniform-never-set"]);
        assert!(sole_fault(&run, "geometry-outside-view").message.starts_with("the window goes black"), "{size}");
    }
}

#[test]
fn a_depth_mask_that_is_left_on_freezes_a_depth_pass() {
    let run = |reset: &str| {
        let statements = format!(
            "glEnable(GL_DEPTH_TEST);
            glDepthFunc(GL_LEQUAL);
            for (int frame = 0; frame < 40; frame++) {{
                {reset}
                glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
                move(0.01f * frame);
                glDrawArrays(GL_TRIANGLES, 0, 3);
                if (frame >= 20) glDepthMask(GL_FALSE);
                present();
            }}"
        );
        moving("CORE_33", &statements).watch(&[])
    };
    let frozen = run("");
    let finding = sole_fault(&frozen, "depth-not-cleared");
    assert_eq!(finding.frame, Some(22), "{}", frozen.stderr);
    assert!(finding.notes.iter().any(|note| note.contains("writes no depth")), "{}", frozen.stderr);
    run("glDepthMask(GL_TRUE);").assert_quiet();
    // Depths that are laid down once, and then kept by a mask that each frame sets.
    run("if (frame > 0) glDepthMask(GL_FALSE);").assert_quiet();
}
