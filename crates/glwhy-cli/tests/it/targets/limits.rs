//! Calls and draws at a target's limit, and one step past it.

use super::cases::{case, check};
use crate::support::Program;
use glwhy_report::Severity;

#[test]
fn sizes_and_indices() {
    let bound = |target: &str| format!("GLuint t; glGenTextures(1, &t); glBindTexture({target}, t);");
    let volume = |target: &str, size: &str| format!("{} glTexStorage3D({target}, 1, GL_R8, {size});", bound(target));
    let cases = [
        case("texture_2d(1, «2049|2048»);", "`height` is 2049 in glTexImage2D, but OpenGL ES 3.1 promises only 2048"),
        case(volume("GL_TEXTURE_3D", "«257|256», 1, 1"), "GL_MAX_3D_TEXTURE_SIZE"),
        case(volume("GL_TEXTURE_2D_ARRAY", "512, 1, «257|256»"), "GL_MAX_ARRAY_TEXTURE_LAYERS"),
        case(
            "render_target(4, 4); attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, «2049|2048»);",
            "GL_MAX_RENDERBUFFER_SIZE",
        ),
        case("render_target(4, 4); attach(GL_COLOR_ATTACHMENT«4|3», GL_RGBA8, 4);", "GL_MAX_COLOR_ATTACHMENTS"),
        case(
            "render_target(4, 4); glDrawBuffers(«5|4», ENUMS(GL_COLOR_ATTACHMENT0, 0, 0, 0, 0));",
            "GL_MAX_DRAW_BUFFERS",
        ),
        case("glActiveTexture(GL_TEXTURE0 + «48|47»);", "GL_TEXTURE0 + 48 in glActiveTexture, which needs 49 of them"),
        case("glBindBufferBase(GL_SHADER_STORAGE_BUFFER, «4|3», 0);", "GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS"),
        case(
            "glBindImageTexture(«4|3», storage_2d(GL_RGBA8), 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);",
            "GL_MAX_IMAGE_UNITS",
        ),
        case(
            "glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer(GL_UNIFORM_BUFFER, 512, NULL), «64|256», 64);",
            "may need a multiple of 256",
        ),
    ];
    check("ES_31", "es3.1", &cases);
}

#[test]
fn the_fixed_function_pipeline() {
    let cases = [
        case(
            "glMatrixMode(GL_PROJECTION); glPushMatrix(); «glPushMatrix();|» draw();",
            "the projection stack is 3 matrices deep",
        ),
        case("glClientActiveTexture(GL_TEXTURE«2|1»);", "`texture` is GL_TEXTURE2"),
    ];
    check("COMPAT_21", "gl2.1", &cases);
    let textured =
        "GLint used; glGetIntegerv(GL_CURRENT_PROGRAM, &used); glUseProgram(0); glActiveTexture(GL_TEXTURE«2|1»);
        texture_2d(4, 4); glEnable(GL_TEXTURE_2D); glMultiTexCoord2f(GL_TEXTURE1, 0, 0); draw(); glUseProgram(used);";
    check(
        "COMPAT_21",
        "gl3.0",
        &[
            case(textured, "fixed-function texturing uses unit 2"),
            case("glEnable(GL_CLIP_PLANE0 + «6|5»);", "GL_MAX_CLIP_DISTANCES"),
        ],
    );
}

#[test]
fn what_devices_usually_have_is_only_a_note() {
    let severities = |side: u32| {
        let run = Program::drawing("ES_20", &format!("texture_2d({side}, 1);")).watch(&["--target", "es2.0"]);
        run.report.findings.iter().filter(|it| it.rule == "past-target-limit").map(|it| it.severity).collect::<Vec<_>>()
    };
    assert_eq!([64, 2048, 4096].map(severities), [vec![], vec![Severity::Note], vec![Severity::Error]]);
}
