//! Failed compiles and links in a running program. Each cause has its own example on its rule's page.

use crate::support::Program;

const GOOD: &str = r##""#version 330 core\nvoid main() { gl_Position = vec4(0.0); }\n""##;
const FAULTY: &str = "#version 330 core\nout vec4 colour;\n\nvoid main() {\n    color = vec4(1.0);\n}\n";

fn program(statements: &str) -> Program {
    let statements = statements.replace("GOOD", GOOD).replace("FAULTY", &format!("{FAULTY:?}"));
    let source =
        format!("#include \"example.h\"\nint main(void) {{\n    start(CORE_45);\n{statements}\n    return 0;\n}}\n");
    Program::from_source("main.c", &source, &["-lEGL", "-lOpenGL"])
}

#[test]
fn what_follows_from_a_failed_compile_is_folded_under_it() {
    let program = program(
        r#"GLuint linked = program(GOOD, FAULTY);
        triangle();
        EACH_FRAME {
            glUseProgram(linked);
            glUniform1f(glGetUniformLocation(linked, "time"), 1.0f);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }"#,
    );
    for strategy in ["auto", "poll"] {
        let run = program.watch_unchanged(&["--strategy", strategy]);
        assert_eq!(run.faults().len(), 1, "{}", run.stderr);
        let followers: Vec<_> =
            run.only("shader-misspelt-name").follow_ons.iter().filter_map(|it| it.function.as_deref()).collect();
        assert!(
            ["glLinkProgram", "glUseProgram", "glGetUniformLocation"].iter().all(|name| followers.contains(name)),
            "{followers:?}"
        );
    }
}

#[test]
fn the_file_is_named_though_the_loader_added_lines() {
    let program = program(
        r##"static char text[200];
        fread(text, 1, sizeof text - 1, fopen("assets/sky.frag", "rb"));
        const char *strings[] = {"#version 330 core\n#define A\n#define B\n", strchr(text, '\n') + 1};
        GLuint made = glCreateShader(GL_FRAGMENT_SHADER);
        glShaderSource(made, 2, strings, NULL);
        glCompileShader(made);"##,
    );
    std::fs::create_dir(program.path("assets")).unwrap();
    program.write("assets/sky.frag", FAULTY.replace('\n', "\r\n"));
    program.write("assets/other.frag", FAULTY.replace("out vec4", "out vec3"));
    let run = program.watch_unchanged(&[]);
    let finding = run.only("shader-misspelt-name");
    assert_eq!((finding.shader[0].file.as_deref(), finding.shader[0].line), (Some("assets/sky.frag"), 5));
    assert_eq!(finding.location.as_ref().unwrap().line, program.line_with("glCompileShader"));
}

#[test]
fn a_string_literal_is_found_in_the_host_file() {
    let literal: String = FAULTY.split_inclusive('\n').map(|line| format!("\n        {line:?}")).collect();
    let program = program(&format!("shader(GL_FRAGMENT_SHADER,{literal});"));
    let run = program.watch_unchanged(&[]);
    let quote = &run.only("shader-misspelt-name").shader[0];
    assert_eq!((quote.file.as_deref(), quote.line), (Some("main.c"), program.line_with("color =")));
}

#[test]
fn a_short_length_is_told_from_a_text_that_lacks_main() {
    let with_length = |text: &str, length: &str| {
        let program = program(&format!(
            "const char *text = {text};\nGLint length = {length};\nGLuint made = glCreateShader(GL_VERTEX_SHADER), linked = glCreateProgram();\n\
             glShaderSource(made, 1, &text, &length);\nglCompileShader(made);\nglAttachShader(linked, made);\nglLinkProgram(linked);"
        ));
        let run = program.watch_unchanged(&[]);
        let [finding] = run.faults()[..] else { panic!("{}", run.stderr) };
        assert_eq!(finding.related[0].line, Some(program.line_with("glShaderSource")));
        finding.rule.clone()
    };
    assert_eq!(with_length("GOOD", "strlen(text) - 9"), "shader-source-cut-short");
    assert_eq!(with_length("GOOD", "18"), "shader-source-cut-short");
    assert_eq!(with_length(r##""#version 330\nin vec2 a;\n" GOOD"##, "24"), "shader-missing-main");
}

#[test]
fn every_way_of_compiling_is_watched() {
    for statements in [
        "const char *text = FAULTY; glUseProgram(glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &text));",
        r#"const char *text = FAULTY;
        start(COMPAT_45);
        #define ARB(type, name) ((type)eglGetProcAddress(name))
        GLhandleARB made = ARB(PFNGLCREATESHADEROBJECTARBPROC, "glCreateShaderObjectARB")(GL_FRAGMENT_SHADER);
        ARB(PFNGLSHADERSOURCEARBPROC, "glShaderSourceARB")(made, 1, &text, NULL);
        ARB(PFNGLCOMPILESHADERARBPROC, "glCompileShaderARB")(made);"#,
    ] {
        let run = program(statements).watch_unchanged(&[]);
        assert_eq!(
            (run.faults().len(), run.only("shader-misspelt-name").shader[0].text.trim()),
            (1, "color = vec4(1.0);")
        );
    }
}

#[test]
fn a_parallel_compile_is_not_asked_about_until_its_outcome_is_needed() {
    let ending = |last: &str| {
        let program = program(&format!(
            r#"((PFNGLMAXSHADERCOMPILERTHREADSKHRPROC)eglGetProcAddress("glMaxShaderCompilerThreadsKHR"))(4);
            GLuint vertex = shader(GL_VERTEX_SHADER, GOOD), fragment = shader(GL_FRAGMENT_SHADER, FAULTY), linked = glCreateProgram();
            GLint status;
            glAttachShader(linked, vertex);
            glAttachShader(linked, fragment);
            glLinkProgram(linked);
            {last}"#
        ));
        program.watch_unchanged(&[]).faults().iter().map(|finding| finding.rule.clone()).collect::<Vec<_>>()
    };
    assert_eq!(ending("_Exit(0);"), [""; 0]);
    for last in [
        "glGetProgramiv(linked, GL_LINK_STATUS, &status);",
        "glUseProgram(linked);",
        "present();",
        "glDetachShader(linked, fragment); glDeleteShader(fragment); glUseProgram(linked);",
    ] {
        assert_eq!(ending(last), ["shader-misspelt-name"], "{last}");
    }
}

#[test]
fn a_source_too_large_to_keep_is_reported_in_the_drivers_words() {
    let run = program(
        "char *text = calloc(5 << 20, 1); memset(text, ' ', (5 << 20) - 1); memcpy(text, FAULTY, strlen(FAULTY));\n\
         glUseProgram(program(GOOD, text));",
    )
    .watch_unchanged(&[]);
    assert!(run.only("shader-compile-error").message.contains("`color' undeclared"));
    assert_eq!((run.faults().len(), run.report.cuts.len()), (1, 1), "{}", run.stderr);
}

#[test]
fn a_shader_that_is_not_understood_is_counted_and_not_blamed() {
    let run = |depth: usize| {
        let position = format!("{}place * position{}", "(".repeat(depth), ")".repeat(depth));
        let vertex = format!(
            "#version 330 core\nuniform mat4 place; in vec4 position; out vec2 uv;\n\
             void main() {{ uv = position.xy; gl_Position = {position}; }}\n"
        );
        let draws = "triangle(); EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }";
        program(&format!("for (int i = 0; i < 2; i++) use({vertex:?}, FRAGMENT);\n{draws}")).watch_unchanged(&[])
    };
    let (plain, nested) = (run(1), run(2000));
    assert_eq!((plain.only("uniform-never-set").count > 0, plain.report.cuts.len()), (true, 0), "{}", plain.stderr);
    assert!(nested.report.findings.iter().all(|it| it.rule != "uniform-never-set"), "{}", nested.stderr);
    let counted = "left out: the code of 1 shader that glwhy does not understand (vertex shader";
    assert!(nested.stderr.contains(counted), "{}", nested.stderr);
}

#[test]
fn inputs_that_are_written_in_roundabout_ways_draw_no_warning() {
    let fragment = r##""#version 330 core\nin vec4 tint;\nout vec4 c;\nvoid main() { c = tint; }\n""##;
    let link = |vertex: &str| format!("program({:?}, {fragment});\n", format!("#version 330 core\n{vertex}\n"));
    let statements = [
        "out vec4 tint; void fill(out vec4 v) { v = vec4(1.0); } void main() { fill(tint); }",
        "#define NAME tint\nout vec4 NAME; void main() { NAME = vec4(1.0); }",
        "#define OUT(name) out vec4 name\nOUT(tint); void main() { tint = vec4(1.0); }",
        "out vec4 other, tint; void main() { tint.rgba = other = vec4(1.0); }",
    ];
    program(&statements.map(link).concat()).watch_unchanged(&[]).assert_quiet();
}

#[test]
fn a_failure_that_mesas_cache_hides_until_the_link_is_still_explained() {
    let program = program("shader(GL_VERTEX_SHADER, GOOD);\nglUseProgram(program(GOOD, GOOD));");
    let run = program.env("MESA_SHADER_CACHE_DIR", program.path("cache").to_str().unwrap()).watch_unchanged(&[]);
    assert_eq!(run.faults().len(), 1, "{}", run.stderr);
    assert!(run.only("shader-wrong-stage").notes.iter().any(|note| note.contains("the very same text")));
}

#[test]
fn asking_the_driver_about_a_macro_goes_unnoticed() {
    let program = program(
        r##"glEnable(GL_DEBUG_OUTPUT);
        shader(GL_VERTEX_SHADER, "#version 330 core\n#if defined GL_ARB_gpu_shader5 && !defined GL_XYZ_none\n"
                                 "void main() { gl_Position = vec4(0.0); }\n#endif\n");
        GLint messages = -1;
        glGetIntegerv(GL_DEBUG_LOGGED_MESSAGES, &messages);
        printf("%d messages, error %u\n", messages, glGetError());"##,
    );
    for strategy in ["auto", "poll"] {
        let run = program.watch_unchanged(&["--strategy", strategy]);
        assert!(run.faults().is_empty(), "{}", run.stderr);
    }
}
