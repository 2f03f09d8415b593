/* A render queue: many objects drawn from one place, each with its own vertex array, buffers, texture and model
 * matrix. Every other one is indexed.
 *
 *   ./queue OBJECTS FRAMES
 *
 * It prints the CPU seconds of loading and drawing, and its peak memory in KiB.
 */
#include "case.h"
#include <malloc.h>

static const char *VERTEX =
    "#version 330 core\n"
    "layout(location = 0) in vec2 position;\n"
    "layout(location = 1) in vec2 place_in_image;\n"
    "uniform mat4 model;\n"
    "out vec2 uv;\n"
    "void main() { uv = place_in_image; gl_Position = model * vec4(position, 0.0, 1.0); }\n";
static const char *FRAGMENT =
    "#version 330 core\n"
    "uniform sampler2D image;\n"
    "in vec2 uv;\n"
    "out vec4 colour;\n"
    "void main() { colour = texture(image, uv); }\n";

struct object {
    GLuint array, texture;
    int is_indexed;
    float model[16];
};

/* A square that covers one pixel. */
static __attribute__((noinline)) void load(struct object *object, int number) {
    static const float corners[6][4] = {{0, 0, 0, 0}, {1, 0, 1, 0}, {0, 1, 0, 1}, {1, 1, 1, 1}, {0, 1, 0, 1}, {1, 0, 1, 0}};
    static const GLushort indices[] = {0, 1, 2, 3, 2, 1};
    const float pixel = 2.0f / SIZE;
    unsigned char texels[4 * 4 * 4];
    GLuint buffers[2];
    *object = (struct object){.is_indexed = number % 2, .model = {[0] = pixel, [5] = pixel, [10] = 1, [15] = 1}};
    glGenVertexArrays(1, &object->array);
    glBindVertexArray(object->array);
    glGenBuffers(1 + object->is_indexed, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (object->is_indexed ? 4 : 6) * sizeof corners[0], corners, GL_STATIC_DRAW);
    for (GLuint at = 0; at < 2; at++) {
        glVertexAttribPointer(at, 2, GL_FLOAT, GL_FALSE, sizeof corners[0], (void *)(2 * at * sizeof(float)));
        glEnableVertexAttribArray(at);
    }
    if (object->is_indexed) {
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    }
    memset(texels, 128 + number % 128, sizeof texels);
    glGenTextures(1, &object->texture);
    glBindTexture(GL_TEXTURE_2D, object->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

static __attribute__((noinline)) void draw(const struct object *object, GLint model) {
    glBindVertexArray(object->array);
    glBindTexture(GL_TEXTURE_2D, object->texture);
    glUniformMatrix4fv(model, 1, GL_FALSE, object->model);
    if (object->is_indexed) glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, NULL);
    else glDrawArrays(GL_TRIANGLES, 0, 6);
    __asm__ volatile(""); /* No tail call: the draws keep this frame, as in an engine. */
}

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    const int count = atoi(argv[1]), frames = atoi(argv[2]);
    struct object *objects = calloc((size_t)count, sizeof *objects);
    /* llvmpipe frees its scene memory every frame. If glibc hands that back, page faults swamp the timing. */
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    start(CORE_33);
    const GLuint used = program(VERTEX, FRAGMENT);
    const GLint model = glGetUniformLocation(used, "model");
    glUseProgram(used);

    const double before = seconds(CLOCK_PROCESS_CPUTIME_ID);
    for (int at = 0; at < count; at++) load(&objects[at], at);
    for (int frame = 0; frame < frames; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        for (int at = 0; at < count; at++) {
            objects[at].model[12] = (float)((at + frame) % SIZE) * 2 / SIZE - 1;
            objects[at].model[13] = (float)((at / SIZE + SIZE / 4) % SIZE) * 2 / SIZE - 1;
            draw(&objects[at], model);
        }
        present();
    }
    const long peak = peak_kib();
    const double spent = seconds(CLOCK_PROCESS_CPUTIME_ID) - before;
    const int status = glGetError() || finish();
    printf("%.6f %ld\n", spent, peak);
    return status;
}
