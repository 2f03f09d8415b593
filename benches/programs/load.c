/* Loads that show how glwhy's time and memory grow.
 *
 *   ./load startup | errors N | frames N | objects N | programs N | sites N
 *
 * It prints the CPU seconds of the load itself, and its peak memory in KiB.
 */
#include "case.h"

static const char *VERTEX = "#version 330 core\n"
                            "void main() { gl_Position = vec4(gl_VertexID / 2, gl_VertexID % 2, 0.0, 1.0).yxzw; }\n";
static const char *FRAGMENT = "#version 330 core\n"
                              "out vec4 colour;\n"
                              "void main() { colour = vec4(1.0); }\n";

/* Each path of this tree of calls is a call stack of its own. */
#define BRANCH(digit) case digit: descend(path / 10, depth - 1); __asm__ volatile("# " #digit); break;
static __attribute__((noinline)) void descend(long path, int depth) {
    if (!depth) glDepthMask(path & 1);
    else switch (path % 10) { BRANCH(0) BRANCH(1) BRANCH(2) BRANCH(3) BRANCH(4) BRANCH(5) BRANCH(6) BRANCH(7) BRANCH(8) BRANCH(9) }
    __asm__ volatile("");
}

int main(int argc, char **argv) {
    if (argc < 2) return 2;
    const char *load = argv[1];
    const long count = argc > 2 ? atol(argv[2]) : 1;
    GLuint array, name;
    start(CORE_33);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glUseProgram(program(VERTEX, FRAGMENT));

    const double before = seconds(CLOCK_PROCESS_CPUTIME_ID);
    if (!strcmp(load, "errors")) {
        for (long i = 0; i < count; i++) glEnable(0x1234);
    } else if (!strcmp(load, "objects")) {
        for (long i = 0; i < count; i++) {
            glGenBuffers(1, &name);
            glBindBuffer(GL_ARRAY_BUFFER, name);
            glBufferData(GL_ARRAY_BUFFER, sizeof i, &i, GL_STATIC_DRAW);
        }
    } else if (!strcmp(load, "programs")) {
        for (long i = 0; i < count; i++) glUseProgram(program(VERTEX, FRAGMENT));
    } else if (!strcmp(load, "sites")) {
        for (long i = 0; i < count; i++) descend(i, 5);
    } else {
        for (long i = 0; i < count; i++) {
            glGenBuffers(1, &name);
            glBindBuffer(GL_ARRAY_BUFFER, name);
            glBufferData(GL_ARRAY_BUFFER, sizeof i, &i, GL_STREAM_DRAW);
            glClear(GL_COLOR_BUFFER_BIT);
            glDrawArrays(GL_TRIANGLES, 0, 3);
            glDeleteBuffers(1, &name);
            present();
        }
    }
    const long peak = peak_kib();
    const double spent = seconds(CLOCK_PROCESS_CPUTIME_ID) - before;
    const int status = finish();
    printf("%.6f %ld\n", spent, peak);
    return status;
}
