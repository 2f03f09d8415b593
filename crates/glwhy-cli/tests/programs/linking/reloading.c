/* Loads EGL, uses it and unloads it, several times over. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdio.h>
#include <sys/mman.h>

#define CALL(name) ((__typeof__(&name))dlsym(library, #name))

int main(void) {
    for (int round = 0; round < 12; round++) {
        void *library = dlopen("libEGL.so.1", RTLD_LAZY);
        EGLDisplay display = CALL(eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
        CALL(eglInitialize)(display, NULL, NULL);
        ((void (*)(void))CALL(eglGetProcAddress)("glFlush"))();
        CALL(eglMakeCurrent)(display, NULL, NULL, CALL(eglCreateContext)(display, EGL_NO_CONFIG_KHR, NULL, NULL));
        ((void (*)(unsigned))CALL(eglGetProcAddress)("glEnable"))(1);
        CALL(eglMakeCurrent)(display, NULL, NULL, NULL);
        CALL(eglTerminate)(display);
        void *page = (void *)((size_t)CALL(eglMakeCurrent) & -4096);
        dlclose(library);
        /* The next round must not find the library at the same address. */
        mmap(page, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    }
    puts("done");
}
