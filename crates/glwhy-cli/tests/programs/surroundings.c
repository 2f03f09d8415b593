/* Programs that set something up around their GL calls.
 *
 *   traps    floating-point exceptions trap, and data that GL ignores reads as a signalling NaN
 *   flags    the same data, and the program reads the exceptions' flags
 *   forks    fork handlers, which are older than the first GL call, make calls of their own
 */
#define _GNU_SOURCE
#include "example.h"
#include <fenv.h>
#include <sys/wait.h>
#include <unistd.h>

static void make_calls(void) {
    glDeleteTextures(1, (GLuint[]){texture_2d(4, 4)});
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glFinish();
}

static void let_go(void) { eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT); }

int main(int argc, char **argv) {
    const uint32_t signalling = 0xFF8040C0, half = 0x3F000000;
    alarm(60);
    if (!strcmp(argv[1], "forks")) pthread_atfork(make_calls, make_calls, let_go);
    start(CORE_33);
    triangle();
    use_colour("layout(std140) uniform Block { vec4 used, unused; };", "used");
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer(GL_UNIFORM_BUFFER, 32, (uint32_t[8]){half, half, half, half, signalling}));
    glBufferData(GL_ARRAY_BUFFER, 36, (uint32_t[]){0, 0, signalling, half, 0, signalling, 0, half, signalling}, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 12, NULL);
    feclearexcept(FE_ALL_EXCEPT);
    if (!strcmp(argv[1], "traps")) feenableexcept(FE_INVALID | FE_DIVBYZERO);
    EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    printf("invalid %d, traps %d\n", fetestexcept(FE_INVALID), fegetexcept());
    int status = 0;
    const pid_t child = fork();
    if (!child) _exit(0);
    waitpid(child, &status, 0);
    return status || finish();
}
