/* Leaves errors of the loader and of EGL unread while it calls GL, and prints what it then finds. */
#include "example.h"
#include <dlfcn.h>

static void on_message(EGLenum error, const char *command, EGLint kind, EGLLabelKHR thread, EGLLabelKHR object, const char *text) {
    printf("message 0x%x from %s\n", error, command);
}

/* The layer asks EGL for the size of the surface when a line first reads from it after a swap. */
#define FAIL_AND_READ() (present(), eglQuerySurface(display, surface, 0x1234, &value), glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, centre))

int main(void) {
    EGLint value;
    dlopen("absent.so", RTLD_NOW);
    glFlush();
    eglGetCurrentContext();
    printf("before a context: %d\n", dlerror() != NULL);

    start(COMPAT_45);
    dlopen("absent.so", RTLD_NOW);
    glClear(GL_COLOR_BUFFER_BIT);
    present();
    printf("in a frame: %d\n", dlerror() != NULL);

    ((PFNEGLDEBUGMESSAGECONTROLKHRPROC)eglGetProcAddress("eglDebugMessageControlKHR"))(on_message, NULL);
    EGLAttrib callback;
    ((PFNEGLQUERYDEBUGKHRPROC)eglGetProcAddress("eglQueryDebugKHR"))(EGL_DEBUG_CALLBACK_KHR, &callback);
    printf("own callback %d\n", callback == (EGLAttrib)on_message);
    eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, (EGLint[]){0x1234, 0, EGL_NONE});
    printf("refused 0x%x\n", eglGetError());

    PFNEGLQUERYSTRINGPROC looked_up = (PFNEGLQUERYSTRINGPROC)eglGetProcAddress("eglQueryString");
    FAIL_AND_READ();
    printf("kept 0x%x\n", eglGetError());
    FAIL_AND_READ();
    eglSwapInterval(display, 1);
    printf("after a linked call 0x%x\n", eglGetError());
    FAIL_AND_READ();
    looked_up(display, EGL_VERSION);
    printf("after a looked-up call 0x%x\n", eglGetError());
    FAIL_AND_READ();
    eglGetProcAddress("glClear");
    printf("after a lookup 0x%x\n", eglGetError());
    FAIL_AND_READ();
    eglBindAPI(0);
    printf("after another error 0x%x\n", eglGetError());
}
