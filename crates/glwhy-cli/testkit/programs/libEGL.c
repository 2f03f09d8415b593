/* A little EGL on top of WGL, as ANGLE's GL back end is. It has one window, and its display is that window's device. */
#include "window.h"

__declspec(dllimport) void load_driver(void);

static HDC device;

EXPORT void *eglGetDisplay(void *native) { return device = device ? device : open_window(); }
EXPORT unsigned eglInitialize(void *display, int *major, int *minor) { return 1; }
EXPORT int eglGetError(void) { return 0x3000; }
EXPORT unsigned eglQueryAPI(void) { return 0x30A0; }
EXPORT const char *eglQueryString(void *display, int name) { return name == 0x3054 ? "1.4" : ""; }
EXPORT void *eglCreateWindowSurface(void *display, void *config, void *window, const int *list) { return display; }
EXPORT void *eglCreateContext(void *display, void *config, void *shared, const int *list) { return wglCreateContext(display); }
EXPORT unsigned eglDestroyContext(void *display, void *context) { return wglDeleteContext(context); }
EXPORT void *eglGetCurrentContext(void) { return wglGetCurrentContext(); }
EXPORT void *eglGetCurrentDisplay(void) { return wglGetCurrentDC(); }
EXPORT void *eglGetCurrentSurface(int which) { return wglGetCurrentDC(); }
EXPORT unsigned eglSwapBuffers(void *display, void *surface) { return SwapBuffers(surface); }

EXPORT unsigned eglQuerySurface(void *display, void *surface, int name, int *value) {
    int is_size = name == 0x3056 || name == 0x3057;
    if (is_size)
        *value = 64;
    return is_size;
}

EXPORT unsigned eglMakeCurrent(void *display, void *draw, void *read, void *context) {
    BOOL made = wglMakeCurrent(draw, context);
    if (made && context)
        load_driver();
    return made;
}

EXPORT PROC eglGetProcAddress(const char *name) {
    return GetProcAddress(GetModuleHandleA(name[0] == 'e' ? "libEGL.dll" : "libGLESv2.dll"), name);
}
