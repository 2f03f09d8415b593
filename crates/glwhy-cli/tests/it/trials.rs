//! A warning about a draw needs an experiment that shows pixels at stake, and time to prove more than a passing state.

use crate::support::{PROGRAMS, Program, Run, drawing_source};
use glwhy_report::Severity::{self, Note, Warning};

fn program(statements: &str) -> Program {
    Program::drawing("CORE_33", statements)
}

fn on_odd_driver(statements: &str) -> Program {
    let program = program(statements);
    program.shell_out(&[
        "gcc",
        "-shared",
        "-fPIC",
        "-Wl,-Bsymbolic",
        &format!("{PROGRAMS}/odd_driver.c"),
        "-o",
        "odd.so",
    ]);
    let libraries = ["-Wl,--no-as-needed", "./odd.so", "-lEGL", "-lOpenGL", "-lm"];
    program.shell_out(&[&["gcc", "-g", "-I", PROGRAMS, "main.c", "-o", "app"], &libraries[..]].concat());
    program
}

/// Draws with a texture that lacks its mipmaps, after `set_up`, over a first draw that shows.
fn without_mipmaps(colour: &str, set_up: &str) -> Program {
    program(&format!(
        r#"GLuint plain = use_plain(), made = use_colour("uniform sampler2D picture;", "{colour}");
        texture_2d(4, 4);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glEnable(GL_DEPTH_TEST), glDepthFunc(GL_LEQUAL);
        EACH_FRAME {{
            glUseProgram(plain), glDrawArrays(GL_TRIANGLES, 0, 3);
            glUseProgram(made);
            {set_up}
            glDrawArrays(GL_TRIANGLES, 0, 3);
            glDepthRange(0, 1), glColorMask(1, 1, 1, 1), glViewport(0, 0, SIZE, SIZE);
        }}"#
    ))
}

fn severity(run: &Run, rule: &str) -> Severity {
    run.only(rule).severity
}

#[test]
fn a_warning_is_a_note_unless_pixels_that_show_depend_on_it() {
    let plain = "texture(picture, uv)";
    let cases = [
        (plain, "", Warning),
        (plain, "glColorMask(0, 0, 0, 0);", Note),
        (plain, "glDepthRange(0.5, 1);", Note),
        (plain, "glViewport(-500, 0, SIZE, SIZE);", Note),
        (plain, "if (frame < 3) glViewport(-500, 0, SIZE, SIZE);", Warning),
        ("vec4(uv, 1, 1) + floor(uv.x) * texture(picture, uv)", "", Note),
    ];
    for (colour, set_up, expected) in cases {
        let run = without_mipmaps(colour, set_up).watch_unchanged(&[]);
        assert_eq!(severity(&run, "mipmaps-missing"), expected, "{colour}; {set_up}");
    }
}

#[test]
fn an_experiment_makes_a_warning_of_an_empty_unit_only_if_the_draw_is_black() {
    let run = |colour: &str| {
        let colour = format!("uv.x < 5.0 ? {colour} : vec4(1)");
        let statements = format!(
            r#"use_colour("uniform sampler2D map;", "{colour}"); glClearColor(0, 0, 1, 1);
            EACH_FRAME {{ glDrawArrays(GL_TRIANGLES, 0, 3); }}"#
        );
        severity(&program(&statements).watch(&[]), "sampler-has-no-texture")
    };
    assert_eq!([run("texture(map, uv)"), run("vec4(0.5) + texture(map, uv)")], [Warning, Note]);
}

#[test]
fn with_no_experiment_only_other_evidence_makes_a_warning() {
    let off = ["--probe", "off"];
    assert_eq!(severity(&without_mipmaps("texture(picture, uv)", "").watch(&off), "mipmaps-missing"), Warning);
    let unlit = "start(COMPAT_21); glEnable(GL_LIGHTING); EACH_FRAME { glRectf(-0.5f, -0.5f, 0.5f, 0.5f); }";
    let run = program(unlit).watch(&off);
    assert_eq!(severity(&run, "lighting-without-light"), Note);
    assert!(run.only("lighting-without-light").notes.iter().any(|it| it.ends_with("experiments are turned off")));
}

#[test]
fn trials_leave_no_trace() {
    let program = Program::compile("trials.c");
    let everywhere = ["colour-on-byte-scale", "colour-not-normalized", "mipmaps-out-of-date", "mipmaps-missing"];
    let contexts = [
        (program.args(&["core"]), &["viewport-of-other-target"][..]),
        (program.args(&["compat"]), &["program-left-in-use", "lighting-without-light"]),
        (program.args(&["compat"]).env("MESA_GL_VERSION_OVERRIDE", "2.1"), &["lighting-without-light"]),
        (program.args(&["es"]), &[]),
        (program.args(&["es"]).env("MESA_GLES_VERSION_OVERRIDE", "2.0"), &[]),
    ];
    for (program, own) in contexts {
        let run = program.watch_unchanged(&[]);
        for rule in everywhere.iter().chain(own) {
            assert!(run.faults().iter().any(|finding| finding.rule == *rule), "no {rule}:\n{}", run.stderr);
        }
    }
}

#[test]
fn a_late_finding_counts_only_once_it_has_stood_for_a_while() {
    let empty_for = |frames: u32| {
        let statements = format!(
            "use_textured(); texture_2d(4, 4); glClearColor(0, 0, 1, 1);
            for (int frame = 0; frame < 400 + {frames}; frame++, present()) {{
                if (frame == 400) glBindTexture(GL_TEXTURE_2D, 0);
                glClear(GL_COLOR_BUFFER_BIT), glDrawArrays(GL_TRIANGLES, 0, 3);
            }}"
        );
        program(&statements).watch(&[]).faults().len()
    };
    assert_eq!([3, 60].map(empty_for), [0, 1]);
}

#[test]
fn a_window_that_owns_no_pixels_is_not_called_blank() {
    for clear_colour in ["0, 0, 0, 0", "0.2, 0.3, 0.4, 1"] {
        let statements = format!(
            "use_plain(); glEnable(GL_DEPTH_TEST); glClearColor({clear_colour});
            EACH_FRAME {{ glDrawArrays(GL_TRIANGLES, 0, 3); }}"
        );
        on_odd_driver(&statements).env("HIDDEN_WINDOW", "1").watch_unchanged(&[]).assert_quiet();
    }
}

#[test]
fn a_repeated_draw_that_the_driver_refuses_is_no_evidence() {
    let statements = r#"GLuint made = use_textured(); texture_2d(4, 4);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "eyes"); glClearColor(0, 0, 1, 1);
        EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }"#;
    let run = on_odd_driver(statements).env("ONLY_FRAMEBUFFER", "0").watch(&["--why-draw", "eyes"]);
    assert_eq!(severity(&run, "mipmaps-missing"), Warning);
    let positions = run.only("why-draw").stages.iter().find(|stage| stage.name == "positions").unwrap();
    assert_eq!(positions.verdict, glwhy_report::Verdict::Unknown, "{}", run.stderr);
}

#[test]
fn a_pass_for_depth_alone_is_not_told_to_write_colour() {
    let answer = |depth: &str| {
        let statements = format!(
            r##"GLuint depth, shadows = render_target(SIZE, SIZE);
            glGenRenderbuffers(1, &depth), glBindRenderbuffer(GL_RENDERBUFFER, depth);
            glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, SIZE, SIZE);
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
            glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
            glDrawBuffer(GL_NONE), glReadBuffer(GL_NONE), glEnable(GL_DEPTH_TEST);
            use("#version 330\n in vec2 at; void main() {{ gl_Position = vec4(at, {depth}, 1); }}", "#version 330\n void main() {{}}");
            glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "shadows");
            EACH_FRAME {{ glDrawArrays(GL_TRIANGLES, 0, 3); }}"##
        );
        let run = program(&statements).watch(&["--why-draw", "shadows"]);
        let finding = run.only("why-draw");
        assert!(finding.help.as_ref().is_none_or(|help| !help.contains("draw buffer")), "{}", run.stderr);
        finding.message.clone()
    };
    assert_eq!(answer("0"), "this draw writes only depth, to framebuffer 1");
    assert!(answer("3").ends_with("beyond the far plane"));
}

#[test]
fn a_scene_that_is_lost_behind_a_picture_of_clears_or_a_copy_is_explained() {
    let boxed = "use_plain(); EACH_FRAME {
        glEnable(GL_SCISSOR_TEST), glScissor(0, SIZE - 4, SIZE, 4), glClearColor(1, 1, 1, 1), glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glDisable(GL_SCISSOR_TEST), glClearColor(0, 0, 0, 1);
    }";
    assert_eq!(severity(&program(boxed).watch(&[]), "scissor-misses-draw"), Warning);
    let copied = r#"GLuint scene = render_target(SIZE, SIZE), plain = use_plain(), copy = use_textured();
        glBufferData(GL_ARRAY_BUFFER, 24, (float[]){-1, -1, 3, -1, -1, 3}, GL_STATIC_DRAW);
        glEnable(GL_CULL_FACE);
        EACH_FRAME {
            glBindFramebuffer(GL_FRAMEBUFFER, scene), glClearColor(0.2, 0.2, 0.2, 1), glClear(GL_COLOR_BUFFER_BIT);
            glUseProgram(plain), glCullFace(GL_FRONT), glDrawArrays(GL_TRIANGLES, 0, 3);
            glBindFramebuffer(GL_FRAMEBUFFER, 0), glClearColor(0, 0, 0, 1), glClear(GL_COLOR_BUFFER_BIT);
            glUseProgram(copy), glCullFace(GL_BACK), glDrawArrays(GL_TRIANGLES, 0, 3);
        }"#;
    assert_eq!(severity(&program(copied).watch(&[]), "all-faces-culled"), Warning);
}

#[test]
fn a_default_that_a_library_sets_shows_no_intent_to_blend() {
    let severity_with = |folder: &str| {
        let program = program("");
        std::fs::create_dir(program.path(folder)).unwrap();
        program
            .write("set_up.c", "#include <GL/gl.h>\nint set_up(void) { glBlendFunc(GL_SRC_ALPHA, GL_ONE); return 0; }");
        let library = program.path(folder).join("set_up.so").display().to_string();
        program.shell_out(&["gcc", "-shared", "-fPIC", "set_up.c", "-o", &library, "-lOpenGL"]);
        let draws = r#"use_colour("", "vec4(1, 1, 0, 0.5)"); EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }"#;
        program.write("main.c", drawing_source("CORE_33", &format!("int set_up(void); set_up(); {draws}")));
        program.shell_out(&["gcc", "-g", "-I", PROGRAMS, "main.c", "-o", "app", &library, "-lEGL", "-lOpenGL", "-lm"]);
        severity(&program.watch(&[]), "blending-half-set-up")
    };
    assert_eq!(["own", "site-packages"].map(severity_with), [Warning, Note]);
}

#[test]
fn coordinates_that_never_arrive_are_found_on_a_chequered_texture() {
    for (squares, filter) in [(2, "GL_LINEAR"), (4, "GL_NEAREST"), (8, "GL_LINEAR"), (8, "GL_NEAREST")] {
        let run = program(&format!(
            r##"use("#version 330 core\n layout(location = 0) in vec2 position; layout(location = 1) in vec2 at; out vec2 uv;"
                "void main() {{ uv = at; gl_Position = vec4(position, 0, 1); }}",
                "#version 330 core\n in vec2 uv; uniform sampler2D picture; out vec4 colour;"
                "void main() {{ colour = texture(picture, uv); }}");
            glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 0, NULL);
            GLuint texels[64 * 64];
            for (int at = 0; at < 64 * 64; at++) texels[at] = (at % 64 * {squares} / 64 + at / 64 * {squares} / 64) % 2 ? 0xFF0000FF : ~0u;
            texture_2d(64, 64);
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 64, 64, GL_RGBA, GL_UNSIGNED_BYTE, texels);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, {filter});
            EACH_FRAME glDrawArrays(GL_TRIANGLES, 0, 3);"##
        ))
        .watch(&[]);
        assert_eq!(severity(&run, "attribute-array-disabled"), Warning, "{squares} {filter}");
    }
}

#[test]
fn whether_a_shader_encodes_is_told_by_what_it_paints() {
    let is_found = |colour: &str| {
        let run = program(&format!(
            r#"texture_2d(1, 1);
            glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[]){{0xFF808080}});
            use_colour("uniform sampler2D picture;\n#define X texture(picture, uv)\n", "{colour}");
            EACH_FRAME glDrawArrays(GL_TRIANGLES, 0, 3);"#
        ))
        .watch(&[]);
        run.report.findings.iter().any(|finding| finding.rule == "srgb-not-encoded")
    };
    let filmic = "X * (6.2 * X + 0.5) / (X * (6.2 * X + 1.7) + 0.06)";
    assert_eq!(["X", "X + 0.01 * pow(uv.x, 32.0)", "sqrt(X)", filmic].map(is_found), [true, true, false, false]);
}
