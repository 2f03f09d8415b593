/* Goes through every kind of hook on EGL and prints what each gave. The argument is a fail point of the preload library,
 * which is set once the first context has been used, or "clock-at-start" or "clock-in-child". */
#include "example.h"
#include <dlfcn.h>
#include <errno.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static int clock_fails;

/* As under a sandbox that forbids the call. Rust's standard library answers that with a panic. */
int clock_gettime(clockid_t clock, struct timespec *time) {
    if (clock_fails) return errno = EPERM, -1;
    return syscall(SYS_clock_gettime, clock, time);
}

static void draw_frame(float red) {
    glClearColor(red, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    print_centre();
    printf("swap %d\n", eglSwapBuffers(display, surface));
}

int main(int count, char **arguments) {
    const char *failure = arguments[count - 1];
    clock_fails = strcmp(failure, "clock-at-start") == 0;
    printf("error 0x%x\n", eglGetError());
    clock_fails = 0;
    start(CORE_33);
    draw_frame(0.2f);

    setenv("GLWHY_FAIL_POINT", failure, 1);
    EGLContext second = new_context(CORE_33, context);
    printf("switch %d\n", eglMakeCurrent(display, surface, surface, second));
    PFNGLISBUFFERPROC by_egl = (PFNGLISBUFFERPROC)eglGetProcAddress("glIsBuffer");
    PFNGLISBUFFERPROC by_dlsym = (PFNGLISBUFFERPROC)dlsym(dlopen("libOpenGL.so.0", RTLD_NOW), "glIsBuffer");
    GLuint name = buffer(GL_ARRAY_BUFFER, 16, NULL);
    printf("buffer %d %d\n", by_egl(name), by_dlsym(name));
    draw_frame(0.4f);
    draw_frame(0.6f);

    int status = -1;
    clock_fails = strcmp(failure, "clock-in-child") == 0;
    if (fork() == 0) _exit(7);
    clock_fails = 0;
    wait(&status);
    printf("child 0x%x\n", status);

    printf("switch back %d\n", eglMakeCurrent(display, surface, surface, context));
    draw_frame(0.8f);
    printf("destroy %d\n", eglDestroyContext(display, second));
    printf("release %d\n", eglReleaseThread());
    printf("terminate %d\n", eglTerminate(display));
}
