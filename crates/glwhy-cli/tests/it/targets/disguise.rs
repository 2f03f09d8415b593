//! The program is shown the target, and never more than this driver has.

use super::cases::assert_nothing_about_target;
use crate::support::Program;

const HELPERS: &str = r#"
    int number(GLenum name) { GLint value = -1; glGetIntegerv(name, &value); return value; }
    int is_listed(const char *name) {
        int found = 0;
        for (int i = 0; i < number(GL_NUM_EXTENSIONS); i++) found += !strcmp((char *)glGetStringi(GL_EXTENSIONS, i), name);
        return found;
    }"#;

fn printed(api: &str, target: &str, statements: &str) -> String {
    let run = Program::drawing(api, &format!("{HELPERS}\n{statements}")).watch(&["--target", target]);
    assert_nothing_about_target(&run);
    run.stdout
}

#[test]
fn versions_and_extensions_are_the_targets() {
    let statements = r#"printf("%.4s%.4s %d.%d %d %d", glGetString(GL_VERSION), glGetString(GL_SHADING_LANGUAGE_VERSION),
        number(GL_MAJOR_VERSION), number(GL_MINOR_VERSION), is_listed("GL_ARB_texture_storage"), is_listed("GL_KHR_debug"));"#;
    assert_eq!(printed("CORE_33", "macos", statements), "4.1 4.10 4.1 1 0");
    let statements = r#"printf("%.14s%s [%s]", glGetString(GL_VERSION), glGetString(GL_SHADING_LANGUAGE_VERSION), glGetString(GL_EXTENSIONS));"#;
    assert_eq!(printed("ES_20", "webgl1", statements), "OpenGL ES 2.0 OpenGL ES GLSL ES 1.00 []");
}

#[test]
fn nothing_is_above_the_driver() {
    let statements =
        r#"printf("%d.%d %d", number(GL_MAJOR_VERSION), number(GL_MINOR_VERSION), is_listed("GL_ARB_clip_control"));"#;
    let program = Program::drawing("CORE_33", &format!("{HELPERS}\n{statements}"));
    let older = program.env("MESA_GL_VERSION_OVERRIDE", "4.0").env("MESA_EXTENSION_OVERRIDE", "-GL_ARB_clip_control");
    assert_eq!(older.watch_unchanged(&["--target", "gl4.6"]).stdout, "4.0 0");
}

#[test]
fn limits_are_the_targets_in_every_type() {
    let statements = r#"
        GLfloat real; GLint64 wide; GLint size, samples[8] = {0};
        glGetFloatv(GL_MAX_TEXTURE_SIZE, &real), glGetInteger64v(GL_MAX_UNIFORM_BLOCK_SIZE, &wide);
        glGetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_SIZE, 2, &size);
        glGetInternalformativ(GL_RENDERBUFFER, GL_RGBA8, GL_SAMPLES, 8, samples);
        printf("%g %ld %d %d %d %d", real, wide, size, samples[0], number(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT), number(GL_MIN_PROGRAM_TEXEL_OFFSET));"#;
    assert_eq!(printed("ES_31", "es3.1", statements), "2048 16384 64 4 256 -8");
}

#[test]
fn a_list_is_no_longer_than_the_program_was_told() {
    let statements = r#"
        GLint formats[256] = {0}, written = 0;
        glGetIntegerv(GL_COMPRESSED_TEXTURE_FORMATS, formats);
        while (formats[written]) written++;
        printf("%d %d", number(GL_NUM_COMPRESSED_TEXTURE_FORMATS), written);"#;
    assert_eq!(printed("ES_30", "es3.0", statements), "10 10");
    assert_eq!(printed("ES_30", "webgl2", statements), "0 0");
}

#[test]
fn a_program_that_asks_first_takes_its_fallback() {
    let statements = r#"
        GLint range[2], bits;
        glGetShaderPrecisionFormat(GL_FRAGMENT_SHADER, GL_HIGH_FLOAT, range, &bits);
        if (strstr((char *)glGetString(GL_EXTENSIONS), "GL_OES_vertex_array_object")) vertex_array();
        texture_2d(number(GL_MAX_TEXTURE_SIZE) / 32, 1);
        printf("%d", bits);"#;
    assert_eq!(printed("ES_20", "es2.0", statements), "0");
}

#[test]
fn each_way_to_ask_for_a_limit_gives_one_that_is_allowed() {
    let statements = r#"
        GLint count = -1, samples = -1, width[2]; GLfloat range[2];
        glGetInternalformativ(GL_RENDERBUFFER, GL_RGBA8UI, GL_NUM_SAMPLE_COUNTS, 1, &count);
        glGetInternalformativ(GL_RENDERBUFFER, GL_RGBA8, GL_SAMPLES, 1, &samples);
        glGetFloatv(GL_LINE_WIDTH_RANGE, range), glLineWidth(range[1]);
        for (int i = 0; i < 2; i++) {
            glTexImage3D(GL_PROXY_TEXTURE_3D, 0, GL_R8, 1, 1, 2048 + i, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
            glGetTexLevelParameteriv(GL_PROXY_TEXTURE_3D, 0, GL_TEXTURE_WIDTH, &width[i]);
        }
        printf("%d %d %g %d %d", count, samples, range[1], width[0], width[1]);"#;
    assert_eq!(printed("CORE_33", "macos", statements), "0 4 1 1 0");
    let statements = r#"GLint width;
        glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_R8, 4096, 1, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
        glGetTexLevelParameteriv(GL_PROXY_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width), printf("%d", width);"#;
    assert_eq!(printed("CORE_33", "gl3.3", statements), "0");
}
