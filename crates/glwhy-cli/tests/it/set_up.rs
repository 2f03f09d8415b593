//! A mistake in an object's set-up is blamed on its own line, not on the draw that shows it.

use crate::support::{PROGRAMS, Program};

/// Changes lines of `tutorial.c`, each found by its start and its comment. Then one finding must have the words, in
/// its message or help, and point to the line that holds `guilty`.
#[track_caller]
fn assert_blamed(api: &str, changes: &[(&str, &str)], words: &str, guilty: &str) {
    let mut source = std::fs::read_to_string(format!("{PROGRAMS}/tutorial.c")).unwrap();
    for (old, new) in changes {
        assert_eq!(source.matches(old).count(), 1, "{old}");
        source = source.replace(old, new);
    }
    let program = Program::from_source("main.c", &source, &[&format!("-DAPI={api}"), "-lEGL", "-lOpenGL"]);
    let run = program.watch(&[]);
    // A draw without indices crashes.
    let faults: Vec<_> = run.faults().into_iter().filter(|it| it.rule != "crash-in-gl-call").collect();
    let [finding] = faults[..] else { panic!("expected one finding:\n{}", run.stderr) };
    assert!(format!("{} {}", finding.message, finding.help.as_ref().unwrap()).contains(words), "{}", run.stderr);
    let first = finding.related.first().and_then(|it| it.line).or(finding.location.as_ref().map(|it| it.line));
    assert_eq!(first, Some(program.line_with(guilty)), "{}", run.stderr);
}

#[track_caller]
fn assert_blamed_without(line: &str, words: &str, guilty: &str) {
    assert_blamed("CORE_33", &[(line, "")], words, guilty);
}

#[test]
fn the_tutorial_is_correct() {
    Program::compile("tutorial.c").watch_unchanged(&[]).assert_quiet();
}

#[test]
fn a_buffer_is_filled_twice_and_another_never() {
    let replaced = "replaced its earlier data, while buffer";
    assert_blamed_without("glBindBuffer(GL_ARRAY_BUFFER, roof_buffer);", replaced, "sizeof ROOF");
    assert_blamed_without("glBindBuffer(GL_ARRAY_BUFFER, screen_buffer);", "gets the later data", "sizeof SCREEN");
    let wrong_target = ("GL_ELEMENT_ARRAY_BUFFER, sizeof", "GL_ARRAY_BUFFER, sizeof");
    assert_blamed("CORE_33", &[wrong_target], "pass GL_ELEMENT_ARRAY_BUFFER", "sizeof WALL_INDICES");
}

#[test]
fn a_vertex_array_is_described_twice_and_another_never() {
    let twice = "described its attribute 0 a second time";
    assert_blamed_without("glBindVertexArray(roof_array); // set up", twice, "// roof");
    assert_blamed_without("glBindVertexArray(screen_array); // set up", twice, "// screen");
    let no_names = [("glGenVertexArrays(1, &wall_array);", ""), ("glGenVertexArrays(1, &roof_array);", "")];
    assert_blamed("COMPAT_45", &no_names, "went to the default vertex array", "// roof");
}

#[test]
fn an_image_goes_to_another_texture() {
    assert_blamed_without("glBindTexture(GL_TEXTURE_2D, tiles); // set up", "replaced its earlier image", "TILES);");
    assert_blamed_without("glBindTexture(GL_TEXTURE_2D, bricks); // set up", "the default texture", "BRICKS);");
    let bind = "glBindTexture(GL_TEXTURE_2D, scene_colour); // set up";
    assert_blamed_without(bind, "replaced its earlier image", "SIZE, SIZE, 0");
}

#[test]
fn a_name_is_never_generated() {
    for (generation, words, guilty) in [
        ("glGenVertexArrays(1, &roof_array);", "call glGenVertexArrays", "(roof_array); // set up"),
        ("glGenBuffers(1, &wall_buffer);", "call glGenBuffers", "BUFFER, wall_buffer"),
        ("glGenBuffers(1, &wall_indices);", "call glGenBuffers", "BUFFER, wall_indices"),
        ("glGenFramebuffers(1, &scene);", "call glGenFramebuffers", "scene); // set up"),
        ("glGenRenderbuffers(1, &scene_depth);", "call glGenRenderbuffers", "glBindRenderbuffer"),
        ("glGenTextures(1, &scene_colour);", "call glGenTextures", "SIZE, SIZE, 0"),
    ] {
        assert_blamed_without(generation, words, guilty);
    }
}

#[test]
fn all_that_a_name_of_rubbish_spoils_is_one_finding() {
    for (generation, rubbish, guilty) in [
        ("glGenVertexArrays(1, &wall_array);", "wall_array = 999;", "(wall_array); // set up"),
        ("glGenVertexArrays(1, &roof_array);", "roof_array = 999;", "(roof_array); // set up"),
        ("glGenBuffers(1, &roof_buffer);", "roof_buffer = 999;", "BUFFER, roof_buffer"),
        ("glGenTextures(1, &bricks);", "bricks = 999;", "bricks); // set up"),
    ] {
        assert_blamed("CORE_33", &[(generation, rubbish)], "is given 999", guilty);
    }
}

#[test]
fn a_bind_of_zero_that_unbinds_is_not_taken_for_a_missing_name() {
    let unbind = ("glGenBuffers(1, &roof_buffer);", "glBindBuffer(GL_ARRAY_BUFFER, 0); glGenBuffers(1, &roof_buffer);");
    let changes = [unbind, ("glBindBuffer(GL_ARRAY_BUFFER, roof_buffer);", "")];
    assert_blamed("CORE_33", &changes, "act on call glBindBuffer", "&roof_buffer");
}

#[test]
fn what_is_left_bound_from_an_earlier_draw_is_named() {
    assert_blamed_without("glBindVertexArray(screen_array); // draw", "bind its vertex array first", "// roof");
    let bricks = "glBindTexture(GL_TEXTURE_2D, bricks); // draw";
    assert_blamed_without(bricks, "the texture is still bound", "scene_colour); // draw");
    let attachment = "glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, scene_colour, 0);";
    assert_blamed_without(attachment, "attach it", "SIZE, SIZE, 0");
}

#[test]
fn immutable_storage_is_given_to_the_wrong_texture() {
    let storage = |pixels| {
        format!(
            "glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, 2, 2); glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, {pixels});"
        )
    };
    let image =
        |pixels| format!("glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, {pixels});");
    let [bricks, tiles] = ["BRICKS", "TILES"].map(|pixels| (image(pixels), storage(pixels)));
    let changes =
        [(&*bricks.0, &*bricks.1), (&*tiles.0, &*tiles.1), ("glBindTexture(GL_TEXTURE_2D, tiles); // set up", "")];
    assert_blamed("CORE_45", &changes, "bind texture 2 with glBindTexture before glTexStorage2D", "&tiles");
}

#[test]
fn all_that_lacks_a_renderbuffer_is_one_finding_where_none_was_made() {
    let storage = "glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, SIZE, SIZE);";
    let two = format!("{storage}\nglBindRenderbuffer(GL_RENDERBUFFER, 0);\n{storage}");
    let changes = [("glGenRenderbuffers(1, &scene_depth);", ""), (storage, &two)];
    assert_blamed("CORE_33", &changes, "call glGenRenderbuffers", "glBindRenderbuffer(GL_RENDERBUFFER, scene_depth");
}

#[test]
fn a_block_is_missing_because_its_shader_was_never_attached() {
    let source = r#"#include "example.h"
        int main(void) {
            start(CORE_33);
            GLuint drawing = glCreateProgram();
            glAttachShader(drawing, shader(GL_VERTEX_SHADER, VERTEX));
            shader(GL_FRAGMENT_SHADER, PAINTED);
            glLinkProgram(drawing);
            glUniformBlockBinding(drawing, glGetUniformBlockIndex(drawing, "Paint"), 1);
        }"#;
    let run = Program::from_source("main.c", source, &["-lEGL", "-lOpenGL"]).watch(&[]);
    assert!(run.only("variable-index-out-of-range").help.as_ref().unwrap().contains("glAttachShader"));
}

#[test]
fn a_placeholder_that_gives_way_to_its_image_is_not_blamed_for_another_texture() {
    let source = r#"#include "example.h"
        int main(void) {
            start(CORE_33), triangle(), use_textured();
            GLuint names[2], texels[16] = {0};
            glGenTextures(2, names);
            glBindTexture(GL_TEXTURE_2D, names[0]);
            for (int side = 1; side <= 4; side *= 4)
                glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
            glBindTexture(GL_TEXTURE_2D, names[1]);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
            EACH_FRAME glDrawArrays(GL_TRIANGLES, 0, 3);
        }"#;
    let run = Program::from_source("main.c", source, &["-lEGL", "-lOpenGL"]).watch(&[]);
    assert!(run.only("texture-has-no-image").message.ends_with("no image at level 0"), "{}", run.stderr);
}

#[test]
fn an_array_that_is_described_anew_for_each_draw_is_not_blamed_for_a_wrong_index() {
    let source = r#"#include "example.h"
        int main(void) {
            start(CORE_33), use_plain();
            GLuint array = vertex_array(), corners = buffer(GL_ARRAY_BUFFER, 24, (float[]){-1, -1, 1, -1, 0, 1});
            glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL), glEnableVertexAttribArray(0);
            buffer(GL_ELEMENT_ARRAY_BUFFER, 12, (GLuint[]){0, 1, 7});
            vertex_array(), buffer(GL_ARRAY_BUFFER, 256, (float[64]){0});
            EACH_FRAME {
                glBindVertexArray(array), glBindBuffer(GL_ARRAY_BUFFER, corners);
                glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
                glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL);
            }
        }"#;
    let run = Program::from_source("main.c", source, &["-lEGL", "-lOpenGL"]).watch(&[]);
    assert_eq!(run.faults().iter().map(|it| &*it.rule).collect::<Vec<_>>(), ["index-past-vertices"], "{}", run.stderr);
}
