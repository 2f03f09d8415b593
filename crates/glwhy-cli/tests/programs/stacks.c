/* GL calls from stacks that are small, that end just above the caller, or that are left in the middle of a call.
 *
 *   small error|shader|black|faded KIB
 *                                    on a thread with that much stack
 *   top                              from the very top of a fiber's stack
 *   turns                            from fibers above and below the thread's stack, in turn
 *   visit|switch|jump above|below [unmap]
 *                                    the debug callback of a fiber there leaves it: for a while, for good, or by longjmp
 *   deeper                           the callback jumps out, and later calls come from lower on the same stack
 */
#include "example.h"
#include <setjmp.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum { STACK_BYTES = 1 << 20, GUARD_BYTES = 1 << 16 };
enum stack { BELOW, THREAD, ABOVE };

static char **words, *stacks[3];
static ucontext_t home, fibers[3];
static enum stack running;
static jmp_buf escape;
static GLint brightness;
static GLuint volumes[2];

static int is(int at, const char *word) { return words[at] && !strcmp(words[at], word); }

static void print_error(void) { printf("error 0x%x\n", glGetError()); }

static void frame(float level) {
    glClear(GL_COLOR_BUFFER_BIT);
    glUniform1f(brightness, level);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    present();
}

static void on_small_stack(void) {
    if (is(2, "error")) glEnable(0x1234); // on a small stack
    if (is(2, "shader")) shader(GL_FRAGMENT_SHADER, "#version 330 core\nout vec4 colour;\nvoid main() { colour = tnit; }\n");
    if (is(2, "black")) glViewport(0, 0, 0, 0);
    for (int at = 0; at < 20; at++) frame(is(2, "faded") ? 0 : 1);
}

/* Nothing but their own arguments lies between these calls and the guard page. */
static void at_top(void) {
    static const GLubyte texel[] = {10, 20, 30, 40};
    glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, texel);
    glCopyImageSubData(volumes[1], GL_TEXTURE_3D, 0, 0, 0, 0, volumes[0], GL_TEXTURE_3D, 0, 0, 0, 0, 1, 1, 1);
    glTexSubImage3D(GL_TEXTURE_3D, 0, 5, 0, 0, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, texel); // from the top
}

static void take_turn(void) {
    glEnable(0x1234); // in each turn
    print_error();
    frame(1);
}

static void take_turns(void) {
    for (;;) take_turn(), swapcontext(&fibers[running], &home);
}

static void APIENTRY leave(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const GLchar *text,
                           const void *user) {
    static int has_left;
    if (type != GL_DEBUG_TYPE_ERROR || has_left++) return;
    if (is(1, "jump") || is(1, "deeper")) _longjmp(escape, 1);
    swapcontext(&fibers[running], &home);
}

static void fail_into_callback(void) {
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(leave, NULL);
    glEnable(0x1234); // into the callback
    puts("the call returned");
}

static void fail_afterwards(void) {
    glGetError();
    for (int at = 0; at < 3; at++) glLineWidth(-1); // afterwards
    print_error();
}

/* The room is not written, so what an abandoned call left there stays. */
static void lower_by(size_t bytes, void (*work)(void)) {
    char room[bytes];
    work();
    __asm__ volatile("" : : "r"(room));
}

static void begin_fiber(enum stack stack, void (*work)(void)) {
    getcontext(&fibers[stack]);
    fibers[stack].uc_stack = (stack_t){.ss_sp = stacks[stack], .ss_size = STACK_BYTES};
    fibers[stack].uc_link = &home;
    makecontext(&fibers[stack], work, 0);
}

static void resume(enum stack stack) { swapcontext(&home, &fibers[running = stack]); }

static void leave_fiber(enum stack stack) {
    begin_fiber(stack, fail_into_callback);
    if (!_setjmp(escape)) resume(stack);
    if (is(3, "unmap")) munmap(stacks[stack], STACK_BYTES);
    if (is(1, "visit")) {
        glCullFace(0x1234); // during the visit
        resume(stack);
    }
    fail_afterwards();
}

static void *render(void *unused) {
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(display, surface, surface, context);
    if (is(1, "small")) {
        on_small_stack();
    } else if (is(1, "top")) {
        glCreateTextures(GL_TEXTURE_3D, 2, volumes);
        for (int at = 0; at < 2; at++) glTextureStorage3D(volumes[at], 1, GL_RGBA8, 1, 1, 1);
        glBindTexture(GL_TEXTURE_3D, volumes[1]);
        begin_fiber(ABOVE, at_top), resume(ABOVE);
        glGetTextureImage(volumes[0], 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof centre, centre);
        printf("texel %d %d %d\n", centre[0], centre[1], centre[2]);
    } else if (is(1, "turns")) {
        begin_fiber(BELOW, take_turns), begin_fiber(ABOVE, take_turns);
        for (int at = 0; at < 10; at++) lower_by(4096, take_turn), resume(ABOVE), resume(BELOW);
    } else if (is(1, "deeper")) {
        if (!_setjmp(escape)) lower_by(4096, fail_into_callback);
        lower_by(STACK_BYTES / 4, fail_afterwards);
    } else {
        leave_fiber(is(2, "above") ? ABOVE : BELOW);
    }
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    return NULL;
}

int main(int argc, char **argv) {
    alarm(60);
    words = argv;
    char *all = mmap(NULL, 3 * (STACK_BYTES + GUARD_BYTES) + GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int at = 0; at < 3; at++) {
        stacks[at] = all + GUARD_BYTES + at * (STACK_BYTES + GUARD_BYTES);
        mprotect(stacks[at], STACK_BYTES, PROT_READ | PROT_WRITE);
    }
    start(CORE_45);
    brightness = glGetUniformLocation(use_colour("uniform float brightness;", "vec4(brightness)"), "brightness");
    triangle();
    frame(1); /* The driver compiles here, where there is room. */
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);

    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    /* The driver has frames that would step over a guard of one page. */
    pthread_attr_setguardsize(&attributes, 1 << 20);
    const int refused = is(1, "small") ? pthread_attr_setstacksize(&attributes, atoi(argv[3]) * 1024)
                                       : pthread_attr_setstack(&attributes, stacks[THREAD], STACK_BYTES);
    if (refused || pthread_create(&thread, &attributes, render, NULL)) return 2;
    pthread_join(thread, NULL);
    eglMakeCurrent(display, surface, surface, context);
    print_error();
    print_centre();
    return finish();
}
