#include "mistake.h"
#include <epoxy/egl.h>
#include <epoxy/gl.h>

int main(void) {
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return 99;
    if (!eglMakeCurrent(display, NULL, NULL, eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, NULL))) return 99;
    MISTAKE();
    REPORT();
}
