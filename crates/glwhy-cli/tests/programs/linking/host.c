/* Links no GL function, and runs the plug-in that the first argument names. The second says how to load it. */
#define _GNU_SOURCE
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int count, char **arguments) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    eglInitialize(display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(display, NULL, NULL, eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, NULL));

    const char *how = arguments[count - 1];
    void *plug_in = dlopen(arguments[1], (strstr(how, "now") ? RTLD_NOW : RTLD_LAZY) | (strstr(how, "deep") ? RTLD_DEEPBIND : 0));
    if (strstr(how, "global")) dlopen("libOpenGL.so.0", RTLD_LAZY | RTLD_GLOBAL);
    ((void (*)(void))dlsym(plug_in, "draw"))();
    printf("closed %d\n", dlclose(plug_in));
}
