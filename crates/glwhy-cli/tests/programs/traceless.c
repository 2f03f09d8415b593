/* Draws that invite every experiment, under awkward state. It prints all that a probe could disturb.
 * The argument is the context: core, compat or es. */
#include "example.h"

static const GLenum SETTINGS[] = {
    GL_CURRENT_PROGRAM, GL_FRAMEBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING, GL_RENDERBUFFER_BINDING, GL_READ_BUFFER,
    GL_ARRAY_BUFFER_BINDING, GL_PIXEL_PACK_BUFFER_BINDING, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING,
    GL_TRANSFORM_FEEDBACK_BINDING, GL_QUERY_BUFFER_BINDING, GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS,
    GL_VIEWPORT, GL_SCISSOR_BOX, GL_SCISSOR_TEST, GL_CULL_FACE, GL_BLEND, GL_DITHER, GL_DEPTH_TEST, GL_STENCIL_TEST,
    GL_RASTERIZER_DISCARD, GL_COLOR_WRITEMASK, GL_DEPTH_WRITEMASK, GL_DEPTH_FUNC, GL_STENCIL_WRITEMASK, GL_STENCIL_FAIL,
    GL_STENCIL_PASS_DEPTH_PASS, GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_COLOR_CLEAR_VALUE, GL_CURRENT_COLOR};

static int is_es, is_core;

static void draw_and_tell(void) {
    glDrawArrays(GL_TRIANGLES, 0, 3);
    printf("error %x:", glGetError());
    for (size_t at = 0; at < sizeof SETTINGS / sizeof *SETTINGS; at++) {
        float values[4] = {0};
        glGetFloatv(SETTINGS[at], values);
        printf(" %g,%g,%g,%g", values[0], values[1], values[2], values[3]);
    }
    for (GLuint index = 0; is_core && index < 2; index++) {
        GLboolean mask[4];
        glGetBooleani_v(GL_COLOR_WRITEMASK, index, mask);
        printf(" %d%d%d", mask[0], glIsEnabledi(GL_BLEND, index), glIsEnabledi(GL_SCISSOR_TEST, index));
    }
    int objects = 0;
    for (GLuint name = 1; name < 256; name++)
        objects += glIsProgram(name) + glIsShader(name) + glIsBuffer(name) + glIsFramebuffer(name) +
                   glIsRenderbuffer(name) + glIsQuery(name);
    printf(" objects %d\n", objects);
    glGetError(); /* An old context lacks some of the settings. */
}

static unsigned checksum(GLenum format, GLenum type) {
    static unsigned char bytes[4 * SIZE * SIZE];
    unsigned sum = 0;
    glReadPixels(0, 0, SIZE, SIZE, format, type, bytes);
    for (size_t at = 0; at < sizeof bytes; at++) sum = sum * 31 + bytes[at];
    return sum;
}

static void count_side_effects(void) {
    GLuint runs = 0, samples, query;
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, sizeof runs, &runs));
    use(VERTEX, "#version 430\n layout(binding = 0) buffer Counter { uint runs; }; out vec4 colour;"
                "void main() { atomicAdd(runs, 1u); colour = vec4(0.0); }");
    draw_and_tell();
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof runs, &runs);
    use_plain();
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    draw_and_tell();
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
    printf("runs %u samples %u\n", runs, samples);
}

int main(int count, char **words) {
    is_es = count > 1 && !strcmp(words[1], "es"), is_core = count > 1 && !strcmp(words[1], "core");
    start(is_es ? ES_20 : is_core ? CORE_45 : COMPAT_21);
    triangle();
    GLuint plain = use_plain();
    glClearColor(0.25f, 0.5f, 0.75f, 0.5f);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    if (is_core) count_side_effects(), glUseProgram(plain);

    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    if (!is_es) {
        buffer(GL_PIXEL_PACK_BUFFER, 16, NULL);
        glPixelStorei(GL_PACK_ROW_LENGTH, 1000), glPixelStorei(GL_PACK_SKIP_ROWS, 1000);
    }
    if (is_core) {
        buffer(GL_QUERY_BUFFER, 16, NULL), buffer(GL_TRANSFORM_FEEDBACK_BUFFER, 16, NULL);
        glColorMaski(1, 0, 1, 0, 1), glEnablei(GL_BLEND, 1), glEnablei(GL_SCISSOR_TEST, 1);
    }
    glEnable(GL_DEPTH_TEST), glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_INCR, GL_INCR, GL_INCR);
    draw_and_tell();
    draw_and_tell(); /* Fails the depth test. */
    glEnable(GL_CULL_FACE), glCullFace(GL_FRONT);
    draw_and_tell();
    glDisable(GL_CULL_FACE), glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND), glBlendFunc(GL_ONE, GL_ONE);
    draw_and_tell();
    glEnable(GL_SCISSOR_TEST), glScissor(0, 60, 2, 2);
    draw_and_tell();
    glColorMask(0, 0, 0, 0), glViewport(3, 3, 20, 20);
    glDeleteProgram(plain); /* It lives on only while it stays in use. */
    draw_and_tell();
    if (!is_es && !is_core) {
        glUseProgram(0), glColorMask(1, 1, 1, 1), glDisable(GL_SCISSOR_TEST);
        glBegin(GL_TRIANGLES);
        glVertex2f(5, 5), glColor3ub(10, 20, 30), glVertex2f(6, 5), glVertex2f(5, 6);
        glEnd();
        draw_and_tell();
    }

    if (!is_es) {
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
        glPixelStorei(GL_PACK_ROW_LENGTH, 0), glPixelStorei(GL_PACK_SKIP_ROWS, 0);
        printf("depth and stencil %x\n", checksum(GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8));
    }
    printf("colour %x\n", checksum(GL_RGBA, GL_UNSIGNED_BYTE));
    present();
}
