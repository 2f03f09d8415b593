/* Makes two mistakes and shows five frames through libEGL.dll and libGLESv2.dll, or crashes in the latter. */
#include "common.h"

#define IMPORT __declspec(dllimport)
IMPORT void *eglGetDisplay(void *);
IMPORT unsigned eglInitialize(void *, int *, int *);
IMPORT void *eglCreateWindowSurface(void *, void *, void *, const int *);
IMPORT void *eglCreateContext(void *, void *, void *, const int *);
IMPORT unsigned eglMakeCurrent(void *, void *, void *, void *);
IMPORT unsigned eglSwapBuffers(void *, void *);
IMPORT void *eglGetProcAddress(const char *);
IMPORT void glBindBuffer(unsigned, unsigned);
IMPORT void glBufferData(unsigned, INT_PTR, const void *, unsigned);
IMPORT void glClear(unsigned);
IMPORT void glClearColor(float, float, float, float);
IMPORT void glEnable(unsigned);
IMPORT void glGenBuffers(int, unsigned *);
IMPORT unsigned glGetError(void);

int main(int argc, char **argv) {
    const int es_2[] = {0x3098, 2, 0x3038};
    void *display = eglGetDisplay(NULL);
    REQUIRE(eglInitialize(display, NULL, NULL));
    void *surface = eglCreateWindowSurface(display, NULL, NULL, NULL);
    REQUIRE(eglMakeCurrent(display, surface, surface, eglCreateContext(display, NULL, NULL, es_2)));

    if (MODE("crash")) {
        unsigned buffer;
        SetErrorMode(SEM_NOGPFAULTERRORBOX);
        glGenBuffers(1, &buffer);
        glBindBuffer(0x8892, buffer);
        glBufferData(0x8892, 64, (void *)16, 0x88E4); // the crash
    }
    void (*cull_face)(unsigned) = eglGetProcAddress("glCullFace");
    glEnable(1); // import
    cull_face(2); // eglGetProcAddress
    printf("error %x\n", glGetError());
    glClearColor(0, 0.5f, 0, 1);
    for (int frame = 0; frame < 5; frame++) {
        glClear(0x4000);
        REQUIRE(eglSwapBuffers(display, surface));
    }
    return 0;
}
