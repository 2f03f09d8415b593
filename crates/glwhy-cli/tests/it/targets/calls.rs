//! Functions, arguments, formats and restrictions that a target lacks or has.

use super::cases::{Case, Form, assert_nothing_about_target, case, check, check_on_mesa, fragment, program, vertex};

/// What OpenGL ES 2.0 lacks. Chromium and Mesa can both confirm these.
pub fn es2() -> Vec<Case> {
    let image = |formats: &str| format!("texture_2d(4, 4); glTexImage2D(GL_TEXTURE_2D, 0, {formats}, NULL);");
    vec![
        case("«glDrawRangeElements(GL_TRIANGLES, 0, 2, 0, GL_UNSIGNED_SHORT, NULL);|»", "lacks glDrawRangeElements"),
        case("«glVertexAttribDivisor(1, 0);|»", "lacks glVertexAttribDivisor: it needs OpenGL ES 3.0"),
        case("«glEnable(GL_RASTERIZER_DISCARD);|glEnable(GL_DITHER);»", "lacks GL_RASTERIZER_DISCARD in glEnable"),
        case("buffer(«GL_UNIFORM_BUFFER|GL_ARRAY_BUFFER», 16, NULL);", "lacks GL_UNIFORM_BUFFER in glBindBuffer"),
        case(image("«GL_RGBA16F|GL_RGBA», 4, 4, 0, GL_RGBA, «GL_HALF_FLOAT|GL_UNSIGNED_BYTE»"), "lacks GL_RGBA16F"),
        case(image("GL_RGBA, 4, 4, 0, GL_RGBA, «GL_FLOAT|GL_UNSIGNED_BYTE»"), "lacks GL_FLOAT textures"),
        case("glVertexAttribPointer(0, 2, «GL_INT|GL_SHORT», GL_FALSE, 0, NULL);", "lacks GL_INT attributes"),
        case(
            vertex("100", "uniform mat2 m;", "gl_Position.xy *= m;")
                + r#"glUniformMatrix2fv(glGetUniformLocation(made, "m"), 1, «GL_TRUE|GL_FALSE», FLOATS(1, 0, 0, 1));"#,
            "lacks `transpose` as GL_TRUE",
        ),
        case(
            "render_target(64, 64); attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, «128|64»); draw();",
            "the attachments differ in size",
        ),
    ]
}

/// What OpenGL ES 2.0 lacks, and Mesa always has.
pub fn bare_es2() -> Vec<Case> {
    vec![
        case(
            "buffer(GL_ELEMENT_ARRAY_BUFFER, 12, SHORTS(0, «0, 1, 0, 2, 0|1, 2, 0, 1, 2»));
            glDrawElements(GL_TRIANGLES, 3, «GL_UNSIGNED_INT|GL_UNSIGNED_SHORT», NULL);",
            "lacks GL_UNSIGNED_INT indices",
        ),
        case("glBlendEquation(«GL_MAX|GL_FUNC_ADD»);", "lacks GL_MAX in glBlendEquation: it needs OpenGL ES 3.0 or GL_EXT_blend_minmax"),
        case("glPixelStorei(«GL_UNPACK_ROW_LENGTH|GL_UNPACK_ALIGNMENT», 4);", "lacks GL_UNPACK_ROW_LENGTH"),
        case(
            "texture_2d(4, 4);
            «glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, 4, 4, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, NULL);|»",
            "lacks depth textures",
        ),
        case("texture_2d(«12|16», 16); glGenerateMipmap(GL_TEXTURE_2D);", "gets mipmaps, though its size, 12 x 16"),
        case("use_textured(); texture_2d(20, 16); set_wrap(«GL_REPEAT|GL_CLAMP_TO_EDGE»); draw();", "is 20 x 16, not a"),
        case(
            "render_target(64, 64); var t = texture_2d(64, 64); glGenerateMipmap(GL_TEXTURE_2D);
            glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, t, «1|0»);",
            "lacks drawing to a mipmap level above 0",
        ),
    ]
}

/// What both versions of WebGL forbid.
pub fn webgl() -> Vec<Case> {
    vec![
        case("glDepthRangef(«1, 0|0, 1»);", "the depth range runs from 1 down to 0"),
        case("glBlendFunc(GL_CONSTANT_COLOR, «GL_CONSTANT_ALPHA|GL_ONE»);", "has both GL_CONSTANT_COLOR and"),
        case(
            "var b = buffer(«GL_ARRAY_BUFFER|GL_ELEMENT_ARRAY_BUFFER», 6, NULL); glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, b);",
            "was first bound to GL_ARRAY_BUFFER",
        ),
        case("glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, AT(«2|4»));", "the offset is 2 bytes"),
        case("glVertexAttribPointer(0, 2, GL_SHORT, GL_FALSE, «5|6», NULL);", "the stride is 5 bytes"),
        case("glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, «256|252», NULL);", "`stride` is 256"),
        case("glVertexAttribPointer(0, 2, «GL_FIXED|GL_FLOAT», GL_FALSE, 0, NULL);", "lacks GL_FIXED"),
        case("«|texture_2d(4, 4);» set_filter(GL_NEAREST);", "acts on texture 0"),
        case("«glEnableVertexAttribArray(3);|» draw();", "is enabled with no buffer"),
        case(
            "«|buffer(GL_ELEMENT_ARRAY_BUFFER, 6, SHORTS(0, 1, 2));»
            glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, «SHORTS(0, 1, 2)|NULL»);",
            "the indices are a client array",
        ),
        case(
            "glEnable(GL_STENCIL_TEST); glStencilFuncSeparate(«GL_BACK|GL_FRONT_AND_BACK», GL_ALWAYS, 1, 255); draw();",
            "the stencil reference is 0 for front faces and 1 for back faces",
        ),
        case("use_textured(); render_target(64, 64); «|texture_2d(4, 4);» draw();", "a feedback loop"),
    ]
}

/// Begins transform feedback into a buffer that was made on this target.
fn captured(target: &str) -> String {
    vertex("300 es", "out float x;", "x = 1.0;")
        + r#"glTransformFeedbackVaryings(made, 1, NAMES("x"), GL_SEPARATE_ATTRIBS); link_and_use(made);"#
        + &format!(
            "glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer({target}, 12, NULL)); glBeginTransformFeedback(GL_TRIANGLES);"
        )
}

/// What OpenGL ES 3.0 lacks.
pub fn es3() -> Vec<Case> {
    let image = |format: &str| format!("glTexImage2D(GL_TEXTURE_2D, 0, {format}, NULL);");
    vec![
        case("«glMemoryBarrier(GL_ALL_BARRIER_BITS);|»", "lacks glMemoryBarrier: it needs OpenGL ES 3.1"),
        case("texture_2d(4, 4); set_wrap(«GL_CLAMP_TO_BORDER|GL_CLAMP_TO_EDGE»);", "lacks GL_CLAMP_TO_BORDER"),
        case(
            format!(
                "render_target(64, 64); {} glClear(GL_COLOR_BUFFER_BIT);",
                image("«GL_R32F|GL_R8», 64, 64, 0, GL_RED, «GL_FLOAT|GL_UNSIGNED_BYTE»")
            ),
            "is GL_R32F, which",
        ),
        case(
            "use_textured(); texture_2d(1, 1); set_filter(GL_LINEAR);
            glTexImage2D(GL_TEXTURE_2D, 0, «GL_R32F|GL_R16F», 1, 1, 0, GL_RED, GL_FLOAT, FLOATS(1)); draw();",
            "with GL_LINEAR, but it is GL_R32F",
        ),
        case(
            format!(
                "texture_2d(4, 4); «{}|» glGenerateMipmap(GL_TEXTURE_2D);",
                image("GL_RGBA16F, 4, 4, 0, GL_RGBA, GL_FLOAT")
            ),
            "glGenerateMipmap is given texture 1, which is GL_RGBA16F",
        ),
        case(
            format!("texture_2d(4, 4); {}", image("«GL_RED|GL_R8», 4, 4, 0, GL_RED, GL_UNSIGNED_BYTE")),
            "unsized internal format GL_RED",
        ),
        case(
            format!("texture_2d(4, 4); {}", image("GL_RGBA«|16F», 4, 4, 0, GL_RGBA, GL_FLOAT")),
            "floats with the unsized internal format",
        ),
        case(
            format!(
                "texture_2d(4, 4); {}",
                image("GL_DEPTH_COMPONENT«|24», 4, 4, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT")
            ),
            "unsized internal format GL_DEPTH_COMPONENT",
        ),
        case(
            captured("GL_TRANSFORM_FEEDBACK_BUFFER")
                + "buffer(GL_ELEMENT_ARRAY_BUFFER, 3, BYTES(0, 1, 2));
            «glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, NULL)|draw()»; glEndTransformFeedback();",
            "draws with indices during transform feedback",
        ),
        case("read_centre(«GL_BGRA|GL_RGBA», GL_UNSIGNED_BYTE);", "reads GL_BGRA and GL_UNSIGNED_BYTE"),
    ]
}

/// What WebGL 2 forbids of OpenGL ES 3.0.
pub fn webgl2() -> Vec<Case> {
    vec![
        case("«glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);|»", "lacks GL_PRIMITIVE_RESTART_FIXED_INDEX"),
        case("texture_2d(4, 4); «glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, GL_ONE);|»", "lacks GL_TEXTURE_SWIZZLE_R"),
        case("glClientWaitSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), 0, «1000000000|0»);", "has a timeout of"),
        case(
            "render_target(64, 64); attach(GL_COLOR_ATTACHMENT1, GL_RGBA8, 64);
            glDrawBuffers(2, ENUMS(GL_COLOR_ATTACHMENT0, «GL_COLOR_ATTACHMENT1|GL_NONE»));".to_owned()
                + &fragment("300 es", "", "")
                + "draw();",
            "is draw buffer 1, and the fragment shader has no output",
        ),
        case(
            fragment("300 es", "layout(std140) uniform Light { vec4 tint; float power; };", "c = tint * power;")
                + "glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer(GL_UNIFORM_BUFFER, 32, FLOATS(1, 1, 1, 1, 1, 0, 0, 0)), 0, «16|32»);
                draw();",
            "takes 32 bytes",
        ),
        case(
            vertex("300 es", "layout(location = 1) in uint id;", "gl_Position.z = float(id);")
                + "buffer(GL_ARRAY_BUFFER, 3, BYTES(0, 0, 0)); glEnableVertexAttribArray(1);
                glVertexAttribIPointer(1, 1, «GL_BYTE|GL_UNSIGNED_BYTE», 0, NULL); draw();",
            "and is given signed integers",
        ),
        case(
            captured("«GL_ARRAY_BUFFER|GL_TRANSFORM_FEEDBACK_BUFFER»") + "draw(); glEndTransformFeedback();",
            "while it is also bound to GL_ARRAY_BUFFER",
        ),
        case("render_target(64, 64); attach(GL_COLOR_ATTACHMENT0, GL_R8«UI|», 64); glClear(GL_COLOR_BUFFER_BIT);", "glClear writes floats"),
        case(
            "texture_2d(4, 4); glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1); glPixelStorei(GL_UNPACK_ROW_LENGTH, «0|2»);
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, BYTES(1, 2, 3, 4, 5, 6, 7, 8));",
            "GL_UNPACK_SKIP_PIXELS is 1 and the width is 1",
        ),
    ]
}

#[test]
fn opengl_es_2() {
    let cases: Vec<_> = es2().into_iter().chain(bare_es2()).collect();
    check("ES_20", "es2.0", &cases);
    check_on_mesa("ES_20", ("MESA_GLES_VERSION_OVERRIDE", "2.0"), &["OES_texture_float"], &es2());
}

#[test]
fn opengl_es_3() {
    check("ES_30", "es3.0", &es3());
    let blended =
        "render_target(64, 64); attach(GL_COLOR_ATTACHMENT0, GL_RGBA«32|16»F, 64); glEnable(GL_BLEND); draw();";
    check("ES_32", "es3.2", &[case(blended, "the draw blends into renderbuffer 1")]);
}

#[test]
fn webgl_1() {
    check("ES_20", "webgl1", &webgl());
}

#[test]
fn webgl_2() {
    let largest_index = case(
        "float corners[512] = {-1, -1, 1, -1, [508] = 0, 1, 0, 1}; glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
        buffer(GL_ELEMENT_ARRAY_BUFFER, 3, BYTES(0, 1, «255|254»)); glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, NULL);",
        "the draw uses vertex 255",
    );
    let only_in_c = [
        largest_index,
        case("glBindTexture(GL_TEXTURE_2D, «7|texture_2d(4, 4)»);", "texture 7 is bound, though its name was never generated"),
        case(
            "GLuint q, n; glGenQueries(1, &q); glBeginQuery(GL_ANY_SAMPLES_PASSED, q); draw(); glEndQuery(GL_ANY_SAMPLES_PASSED);
            «|present();» glGetQueryObjectuiv(q, GL_QUERY_RESULT, &n);",
            "waits for a query's result in the frame that made it",
        ),
    ];
    check("ES_30", "webgl2", &webgl2().into_iter().chain(only_in_c).collect::<Vec<_>>());
}

#[test]
fn opengl_2_1() {
    let cases = [
        case("buffer(«GL_UNIFORM_BUFFER|GL_PIXEL_PACK_BUFFER», 16, NULL);", "lacks GL_UNIFORM_BUFFER"),
        case("«glEnable(GL_PRIMITIVE_RESTART);|»", "lacks GL_PRIMITIVE_RESTART in glEnable: it needs OpenGL 3.1"),
        case("«glBlendFunci(0, GL_ONE, GL_ONE);|»", "lacks glBlendFunci"),
        case("glCreateShader(«GL_GEOMETRY_SHADER|GL_VERTEX_SHADER»);", "lacks GL_GEOMETRY_SHADER"),
        case(
            "texture_2d(4, 4); glTexImage2D(GL_TEXTURE_2D, 0, «GL_R8|GL_LUMINANCE8», 4, 4, 0, GL_RED, GL_FLOAT, NULL);",
            "lacks GL_R8",
        ),
        case("glEnable(«GL_DEPTH_CLAMP|GL_ALPHA_TEST»);", "lacks GL_DEPTH_CLAMP"),
    ];
    check("COMPAT_21", "gl2.1", &cases);
    let lacking = ["ARB_uniform_buffer_object", "ARB_texture_rg", "ARB_depth_clamp", "ARB_draw_buffers_blend"];
    check_on_mesa("COMPAT_21", ("MESA_GL_VERSION_OVERRIDE", "2.1"), &lacking, &cases);
}

#[test]
fn macos() {
    let cases = [
        case("GLuint b; «glCreateBuffers|glGenBuffers»(1, &b);", "lacks glCreateBuffers: it needs OpenGL 4.5 or"),
        case("«glEnable(GL_DEBUG_OUTPUT);|»", "lacks GL_DEBUG_OUTPUT"),
        case("buffer(«GL_SHADER_STORAGE_BUFFER|GL_UNIFORM_BUFFER», 16, NULL);", "lacks GL_SHADER_STORAGE_BUFFER"),
        case("glLineWidth(«2|1»);", "the line width is 2"),
        case("storage_2d(«GL_STENCIL_INDEX8|GL_DEPTH24_STENCIL8»);", "lacks GL_STENCIL_INDEX8 textures"),
        case(
            "storage_2d(«GL_COMPRESSED_RGBA_BPTC_UNORM|GL_COMPRESSED_RGBA_S3TC_DXT5_EXT»);",
            "BPTC_UNORM in glTexStorage2D",
        ),
    ];
    check("CORE_33", "macos", &cases);
    check(
        "COMPAT_21",
        "macos",
        &[case("«vertex_array();|glLineWidth(2);»", "2.1 legacy context lacks glGenVertexArrays")],
    );
}

#[test]
fn without_a_target_nothing_is_said() {
    assert_nothing_about_target(&program("ES_30", &webgl2(), Form::Faulty).watch(&["--notes"]));
}

#[test]
fn a_late_change_at_a_known_line_is_found() {
    let late = |call: &str, says| {
        case(format!("for (int i = 0; i < 3000; i++) {{ int is_late = «i == 2990|0»; {call} }}"), says)
    };
    let cases = [
        late("glDisable(is_late ? GL_RASTERIZER_DISCARD : GL_BLEND);", "lacks GL_RASTERIZER_DISCARD"),
        late("glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, is_late ? 256 : 0, NULL);", "`stride` is 256"),
        late(
            "if (!i) glEnable(GL_STENCIL_TEST); glStencilMaskSeparate(GL_BACK, is_late ? 1 : 255); glDrawArrays(GL_TRIANGLES, 0, 3);",
            "write mask",
        ),
        late(
            "if (!i) use_textured(), texture_2d(3, 3); set_wrap(is_late ? GL_REPEAT : GL_CLAMP_TO_EDGE); glDrawArrays(GL_TRIANGLES, 0, 3);",
            "not a power of two",
        ),
    ];
    check("ES_20", "webgl1", &cases);
}
