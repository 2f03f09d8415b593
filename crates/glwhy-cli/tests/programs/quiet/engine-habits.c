/* Techniques that look like a mistake which some rule knows. Each part has a context of its own. */
#include "example.h"

#define DRAW() glDrawArrays(GL_TRIANGLES, 0, 3)
#define PLACED "#version 330\n in vec4 position; void main() { gl_Position = position; }"

static void show(GLuint scene) {
    glBlitNamedFramebuffer(scene, 0, 0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static void lights_are_added_without_depth(void) {
    GLuint scene = render_target(SIZE, SIZE);
    use(PLACED, FRAGMENT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    EACH_FRAME { DRAW(); DRAW(); show(scene); }
}

static void crosshair_and_large_numbers(void) {
    use_plain();
    glBufferData(GL_ARRAY_BUFFER, 32, (float[]){0, -0.5f, 0, 0.5f, -0.5f, 0, 0.5f, 0}, GL_STATIC_DRAW);
    EACH_FRAME { glDrawArrays(GL_LINES, 0, 2); glDrawArrays(GL_LINES, 2, 2); }
    use("#version 330\n in vec2 point; void main() { gl_Position = vec4(point.x / 9e6 - 10.0, point.y - 3.0, 0, 1); }", FRAGMENT);
    glBufferData(GL_ARRAY_BUFFER, 24, (float[]){88e6f, 3.1f, 89e6f, 2.7f, 93e6f, 3.4f}, GL_STATIC_DRAW);
    EACH_FRAME { glDrawArrays(GL_LINE_STRIP, 0, 3); }
}

static void target_is_larger_than_needed(void) {
    GLuint scene = render_target(2 * SIZE, SIZE + 32);
    use_plain();
    EACH_FRAME { DRAW(); show(scene); }
}

static void mipmaps_are_for_exposure(void) {
    GLuint picture = texture_2d(4, 4), plain = use_plain(), textured = use_textured(), scene;
    glTextureParameteri(picture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    glGenerateTextureMipmap(picture);
    glCreateFramebuffers(1, &scene);
    glNamedFramebufferTexture(scene, GL_COLOR_ATTACHMENT0, picture, 0);
    EACH_FRAME {
        glBindFramebuffer(GL_FRAMEBUFFER, scene);
        glViewport(0, 0, 4, 4);
        glClear(GL_COLOR_BUFFER_BIT);
        glUseProgram(plain);
        DRAW();
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glViewport(0, 0, SIZE, SIZE);
        glUseProgram(textured);
        DRAW();
        glGenerateTextureMipmap(picture);
    }
}

static void batch_is_a_third_full(void) {
    use_plain();
    buffer(GL_ELEMENT_ARRAY_BUFFER, 36, (GLuint[]){0, 1, 2, 0, 1, 2, 0, 1, 2});
    EACH_FRAME {
        glBufferSubData(GL_ARRAY_BUFFER, 0, 24, (float[]){-1, -1, 1, -1, 0, 1});
        glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL);
    }
}

static void coverage_has_a_gamma(void) {
    GLuint colour, scene = render_target(SIZE, SIZE);
    glCreateRenderbuffers(1, &colour);
    glNamedRenderbufferStorage(colour, GL_SRGB8_ALPHA8, SIZE, SIZE);
    glNamedFramebufferRenderbuffer(scene, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colour);
    glEnable(GL_FRAMEBUFFER_SRGB);
    use(VERTEX, "#version 330\n in vec2 uv; out vec4 colour;"
                "void main() { float alpha = pow(uv.x, 1.0 / 2.2); colour = vec4(1, 1, 1, alpha); }");
    EACH_FRAME { DRAW(); show(scene); }
}

static void key_frames_are_the_same(void) {
    GLuint poses[2];
    for (int pose = 0; pose < 2; pose++) poses[pose] = buffer(GL_ARRAY_BUFFER, 24, (float[]){-1, -1, 1, -1, pose, 1});
    use("#version 330\n layout(location = 0) in vec2 now; layout(location = 1) in vec2 next;"
        "void main() { gl_Position = vec4(mix(now, next, 0.5), 0, 1); }", FRAGMENT);
    EACH_FRAME {
        glBindBuffer(GL_ARRAY_BUFFER, poses[0]);
        for (int at = 0; at < 2; at++) glVertexAttribPointer(at, 2, GL_FLOAT, GL_FALSE, 0, NULL), glEnableVertexAttribArray(at);
        DRAW();
    }
}

static void clear_shape_masks_by_depth(void) {
    GLuint mask = use_colour("", "vec4(0.0)");
    GLuint behind = use("#version 330\n in vec4 position; void main() { gl_Position = vec4(2.0 * position.xy, 0.5, 1); }", FRAGMENT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    EACH_FRAME { glUseProgram(mask); DRAW(); glUseProgram(behind); DRAW(); }
}

static void matrix_casts_a_shadow(void) {
    GLuint plain = use_plain(), made = use(TRANSFORMED, FRAGMENT);
    set_matrix(made, "transform", (float[]){1, 0, 0, 0, 0, 0, 0, -0.2f, 0, 0, 1, 0, 0, 0, 0, 1});
    EACH_FRAME { glUseProgram(plain); DRAW(); glUseProgram(made); DRAW(); }
}

static void sum_starts_afresh(void) {
    use_compute("#version 450\n layout(local_size_x = 1) in; layout(binding = 0) buffer Sum { uint sum; }; void main() { sum++; }");
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, 4, NULL));
    for (int round = 0; round < 3; round++) {
        glClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
        glDispatchCompute(1, 1, 1);
        glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    }
}

static void nothing_to_spawn(void) {
    static const float zeros[1024];
    use_compute("#version 450\n layout(local_size_x = 64) in; layout(binding = 0) buffer Out { vec4 made[]; };"
                "layout(binding = 1) buffer In { vec4 seeds[]; }; void main() { made[gl_GlobalInvocationID.x] = seeds[0]; }");
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, sizeof zeros, zeros));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffer(GL_SHADER_STORAGE_BUFFER, 64, zeros));
    glDispatchCompute(0, 1, 1);
}

static void resolution_is_dynamic(void) {
    GLuint canvas;
    use_compute(PAINTER);
    glCreateTextures(GL_TEXTURE_2D, 1, &canvas);
    glTextureStorage2D(canvas, 1, GL_RGBA8, 64, 64);
    glBindImageTexture(0, canvas, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    glDispatchCompute(6, 6, 1);
}

int main(void) {
    void (*const parts[])(void) = {
        lights_are_added_without_depth, crosshair_and_large_numbers, target_is_larger_than_needed, mipmaps_are_for_exposure,
        batch_is_a_third_full, coverage_has_a_gamma, key_frames_are_the_same, clear_shape_masks_by_depth,
        matrix_casts_a_shadow, sum_starts_afresh, nothing_to_spawn, resolution_is_dynamic};
    for (size_t part = 0; part < sizeof parts / sizeof *parts; part++) {
        start(CORE_45);
        triangle();
        parts[part]();
        if (finish()) return 1;
    }
}
