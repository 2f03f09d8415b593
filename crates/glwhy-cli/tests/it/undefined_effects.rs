//! The search for undefined results follows values into float targets, memory and transform feedback, and changes none.

use crate::support::Program;
use crate::undefined::{PLAIN, Scene, assert_says};

fn program(api: &str, statements: &str) -> Program {
    let source = format!(
        "#include \"example.h\"\nint main(void) {{ start({api}); {statements} printf(\"%x\\n\", glGetError()); }}"
    );
    Program::from_source("main.c", &source, &["-lEGL", "-lOpenGL"])
}

/// Twelve invocations, on eight numbers, a counter and an image of 16 x 16. It prints the numbers and the counter.
fn dispatch(api: &str, body: &str) -> Program {
    let version = if api == "ES_31" { "310 es" } else { "450" };
    let shader = format!(
        "#version {version}\nlayout(local_size_x = 12) in; layout(std430, binding = 1) buffer Data {{ float data[]; }};
        layout(binding = 0) uniform atomic_uint counter; layout(r32f, binding = 2) uniform highp image2D canvas;
        layout(r32f, binding = 3) readonly uniform highp image2D other; shared float tile[12];
        void main() {{ int i = int(gl_LocalInvocationID.x); atomicCounterIncrement(counter);\n{body}\n}}"
    );
    program(
        api,
        &format!(
            r#"use_compute({shader:?});
            float numbers[8] = {{4, 9, 0, 1, 16, -2, 25, 36}}, ones[256];
            GLuint zero = 0, data = buffer(GL_SHADER_STORAGE_BUFFER, sizeof numbers, numbers);
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, data);
            glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, buffer(GL_ATOMIC_COUNTER_BUFFER, 4, &zero));
            for (int i = 0; i < 256; i++) ones[i] = 1;
            glBindImageTexture(3, storage_2d(GL_R32F), 0, GL_FALSE, 0, GL_READ_ONLY, GL_R32F);
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 16, 16, GL_RED, GL_FLOAT, ones);
            glBindImageTexture(2, storage_2d(GL_R32F), 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32F);
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 16, 16, GL_RED, GL_FLOAT, ones);
            for (int turn = 0; turn < 3; turn++) glDispatchCompute(1, 1, 1), glMemoryBarrier(GL_ALL_BARRIER_BITS), glFinish();
            const float *result = glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, sizeof numbers, GL_MAP_READ_BIT);
            for (int i = 0; i < 8; i++) printf("%g ", result[i]);
            printf("%u ", *(GLuint *)glMapBufferRange(GL_ATOMIC_COUNTER_BUFFER, 0, 4, GL_MAP_READ_BIT));"#
        ),
    )
}

#[test]
fn a_dispatch_is_examined_on_copies_of_what_it_writes() {
    for api in ["CORE_45", "ES_31"] {
        let run = dispatch(api, "if (i < 8) data[i] = sqrt(data[i]);").watch_unchanged(&[]);
        let words = ["in invocation (5, 0, 0), `data[i]` is -2", "it happens for 1 invocation"];
        assert_says(&run, "shader-argument-outside-domain", &words);
        assert!(run.stdout.ends_with(" 36 0\n"), "{}", run.stdout);

        let summed = "ivec2 at = ivec2(i, 0); vec4 sum = imageLoad(canvas, at) + imageLoad(other, at + 1); imageStore(canvas, at, sum);
                      if (i < 8) data[i] += 1.0 / sum.x;";
        let run = dispatch(api, summed).watch_unchanged(&[]);
        run.assert_quiet();
        assert!(!run.stderr.contains("undefined results"), "{}", run.stderr);
    }
}

#[test]
fn a_dispatch_that_strays_is_found_unless_gl_drops_the_store() {
    let access = "shader-access-out-of-range";
    let neighbour = "tile[i] = float(i); barrier(); if (i < 8) data[i] = tile[i - 1];";
    assert_says(&dispatch("CORE_45", neighbour).watch(&[]), access, &["the index is -1, and `tile` has 12 elements"]);
    let past_the_end = dispatch("CORE_45", "if (i <= 8) data[i] = float(i);").watch(&[]);
    assert_says(&past_the_end, access, &["writes out of range: the index is 8, and `data` has 8 elements"]);
    let shifted = |to: &str| {
        dispatch("CORE_45", &format!("imageStore(canvas, ivec2({to}, 1), imageLoad(canvas, ivec2(i + 5, 0)));"))
    };
    assert_says(&shifted("i").watch_unchanged(&[]), access, &["GL gives zero: texel (16, 0) is outside `canvas`"]);
    shifted("i + 5").watch_unchanged(&[]).assert_quiet();
}

#[test]
fn transform_feedback_is_followed_and_left_as_it_was() {
    let moving = |speed: &str| {
        let shader = format!("#version 330\nin vec2 position; out vec2 moved; void main() {{ moved = {speed}; }}");
        program(
            "CORE_33",
            &format!(
                r#"GLuint made = glCreateProgram();
                glAttachShader(made, shader(GL_VERTEX_SHADER, {shader:?}));
                glTransformFeedbackVaryings(made, 1, (const char *[]){{"moved"}}, GL_INTERLEAVED_ATTRIBS);
                link_and_use(made), triangle(), glEnable(GL_RASTERIZER_DISCARD);
                float moved[14] = {{0}};
                glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer(GL_TRANSFORM_FEEDBACK_BUFFER, sizeof moved, moved));
                glBeginTransformFeedback(GL_POINTS), glDrawArrays(GL_POINTS, 0, 3), glDrawArrays(GL_POINTS, 0, 3);
                glEndTransformFeedback();
                glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, sizeof moved, moved);
                for (int i = 0; i < 14; i++) printf("%g ", moved[i]);"#
            ),
        )
    };
    let run = moving("normalize(position - vec2(0.0, 0.8))").watch_unchanged(&[]);
    assert_says(&run, "shader-argument-outside-domain", &["at vertex 2", "what transform feedback captures"]);
    moving("min(vec2(1.0) / position, 2.0)").watch_unchanged(&[]).assert_quiet();
}

#[test]
fn only_the_channels_and_buffers_that_a_target_has_count() {
    let target = |format: &str| {
        format!(
            "glActiveTexture(GL_TEXTURE2), render_target(SIZE, SIZE);
            glTexImage2D(GL_TEXTURE_2D, 0, {format}, SIZE, SIZE, 0, GL_RED, GL_FLOAT, NULL), glBindTexture(GL_TEXTURE_2D, 0);"
        )
    };
    let (one_channel, floats) = (target("GL_R8"), target("GL_RGBA16F"));
    Scene { state: &one_channel, fragment: "c.g = sqrt(-one);", ..PLAIN }.is_quiet();
    Scene { state: &one_channel, fragment: "c.r = one / zero;", ..PLAIN }.is_quiet();
    Scene { state: &floats, fragment: "c.r = one / zero;", ..PLAIN }
        .finds("shader-division-by-zero", &["at texel", "of texture 3"]);
    let second =
        Scene { functions: "layout(location = 1) out vec4 glow;", fragment: "glow = vec4(sqrt(-one));", ..PLAIN };
    Scene { state: &floats, ..second }.is_quiet();
    let both = format!(
        "{floats} glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, texture_2d(SIZE, SIZE), 0);
        glDrawBuffers(2, (GLenum[]){{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1}});"
    );
    Scene { state: &both, ..second }.finds("shader-argument-outside-domain", &["of texture 4"]);
}

#[test]
fn nan_that_a_later_pass_spreads_is_blamed_where_it_was_born() {
    let run = program(
        "CORE_33",
        r#"GLuint scene = use_colour("", "vec4(vec3(log(floor(uv.x * 4.0))), 1.0)");
        GLuint tone = use_colour("uniform sampler2D hdr;", "exp(-texture(hdr, uv)) / (1.0 + exp(-texture(hdr, uv)))");
        GLuint target = render_target(SIZE, SIZE);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, SIZE, SIZE, 0, GL_RED, GL_FLOAT, NULL), triangle();
        EACH_FRAME {
            glBindFramebuffer(GL_FRAMEBUFFER, target), glClear(GL_COLOR_BUFFER_BIT);
            glUseProgram(scene), glDrawArrays(GL_TRIANGLES, 0, 3);
            glBindFramebuffer(GL_FRAMEBUFFER, 0), glUseProgram(tone), glDrawArrays(GL_TRIANGLES, 0, 3);
        }"#,
    )
    .watch(&[]);
    assert_says(&run, "shader-argument-outside-domain", &["logarithm of zero"]);
}

#[test]
fn an_input_that_only_a_guard_would_read_is_not_read() {
    let vertex = "#version 330\nlayout(location = 0) in vec2 position; layout(location = 1) in vec3 normal;
        out Unread { vec3 unread; }; void main() { unread = normalize(normal); gl_Position = vec4(position, 0, 1); }";
    let statements = format!(
        "use({vertex:?}, FRAGMENT);
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, (float[]){{-1, -1, 1, -1, 0, 1}}), glEnableVertexAttribArray(0);
        glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, 0, (void *)64), glEnableVertexAttribArray(1);
        EACH_FRAME {{ glDrawArrays(GL_TRIANGLES, 0, 3), print_centre(); }}"
    );
    let run = program("COMPAT_45", &statements).watch_unchanged(&[]);
    run.assert_quiet();
    assert!(!run.stderr.contains("undefined results"), "{}", run.stderr);
}

#[test]
fn a_shared_variable_or_a_member_that_nobody_sets_is_found() {
    let unset = "shader-unset-value-used";
    let half = "if (i < 6) tile[i] = float(i); barrier(); if (i < 8) data[i] = tile[i];";
    assert_says(&dispatch("CORE_45", half).watch(&[]), unset, &["`tile`"]);
    dispatch("ES_31", &half.replace("i < 6", "i < 8")).watch_unchanged(&[]).assert_quiet();
    let member =
        "struct Pair { float a, b; } it; it.a = 1.0; if (i > 2) it.b = float(i); if (i < 8) data[i] = it.a + it.b;";
    assert_says(&dispatch("CORE_45", member).watch(&[]), unset, &["`it`"]);
}

/// A triangle whose fragments may write an image and a storage block. It prints the first value of each.
fn storing(body: &str) -> Program {
    let shader = format!(
        "#version 450\nlayout(r32f, binding = 0) uniform image2D image; layout(std430, binding = 0) buffer Data {{ float data[4]; }};
        uniform float k; in vec2 uv; out vec4 colour; void main() {{ colour = vec4(uv, 0, 1);\n{body}\n}}"
    );
    program(
        "CORE_45",
        &format!(
            r#"use(VERTEX, {shader:?}), triangle();
            float values[256] = {{0}};
            GLuint image = storage_2d(GL_R32F);
            glClearTexImage(image, 0, GL_RED, GL_FLOAT, values), glBindImageTexture(0, image, 0, 0, 0, GL_READ_WRITE, GL_R32F);
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, 16, values));
            EACH_FRAME {{ glDrawArrays(GL_TRIANGLES, 0, 3), glMemoryBarrier(GL_ALL_BARRIER_BITS); }}
            glGetTextureImage(image, 0, GL_RED, GL_FLOAT, sizeof values, values), printf("%g ", values[0]);
            glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, 4, values), printf("%g ", values[0]);"#
        ),
    )
}

#[test]
fn what_a_fragment_stores_counts_unless_it_was_discarded() {
    let run = storing("imageStore(image, ivec2(1), vec4(sqrt(uv.x - 0.5)));").watch_unchanged(&[]);
    assert_says(&run, "shader-argument-outside-domain", &["what the draw stores in images"]);
    storing("float z; if (uv.x > 0.5) z = uv.y; if (uv.x <= 0.5) discard; data[1] = z;")
        .watch_unchanged(&[])
        .assert_quiet();
}

#[test]
fn an_image_that_only_the_copy_would_write_is_not_written() {
    let body =
        "float glow; if (k > 9.0) glow = 0.0; if (glow > 0.1) imageStore(image, ivec2(0), vec4(1)); colour.b = glow;";
    assert!(storing(body).watch_unchanged(&[]).stdout.starts_with("0 0 "));
}
