/* A little OpenGL ES 2.0 on top of desktop OpenGL, as ANGLE's GL back end is. */
#include "common.h"

/* These take only integers and pointers, and on x86-64 a surplus argument does no harm. */
#define PASSED_ON(X) \
    X(glBindBuffer) X(glBindFramebuffer) X(glBindTexture) X(glClear) X(glColorMask) X(glCullFace) X(glDisable) \
    X(glEnable) X(glFinish) X(glFlush) X(glGenBuffers) X(glGetBooleanv) X(glGetBufferParameteriv) X(glGetError) \
    X(glGetFloatv) X(glGetIntegerv) X(glIsBuffer) X(glIsEnabled) X(glPixelStorei) X(glReadPixels) X(glScissor) \
    X(glViewport)

typedef INT_PTR Word;

#define DEFINE(name) \
    static Word (*real_##name)(Word, Word, Word, Word, Word, Word, Word); \
    EXPORT Word name(Word a, Word b, Word c, Word d, Word e, Word f, Word g) { return real_##name(a, b, c, d, e, f, g); }
PASSED_ON(DEFINE)

static void (*real_glClearColor)(float, float, float, float);
static void (*real_glBufferData)(unsigned, Word, const void *, unsigned);

EXPORT void glClearColor(float red, float green, float blue, float alpha) {
    real_glClearColor(red, green, blue, alpha);
}

/* It reads the data itself, since Wine swallows a crash in the driver below. */
EXPORT void glBufferData(unsigned target, Word size, const void *data, unsigned usage) {
    void *copy = data ? memcpy(malloc(size), data, size) : NULL;
    real_glBufferData(target, size, copy, usage);
    free(copy);
}

EXPORT const char *glGetString(unsigned name) {
    switch (name) {
    case 0x1F00: return "glwhy";
    case 0x1F01: return "ES over WGL";
    case 0x1F02: return "OpenGL ES 2.0 (over WGL)";
    case 0x8B8C: return "OpenGL ES GLSL ES 1.00";
    default: return "";
    }
}

static PROC find(const char *name) {
    PROC found = wglGetProcAddress(name);
    return found ? found : GetProcAddress(GetModuleHandleA("opengl32.dll"), name);
}

/* For libEGL.dll, with a context current. */
EXPORT void load_driver(void) {
#define LOAD(name) REQUIRE(*(PROC *)&real_##name = find(#name));
    PASSED_ON(LOAD) LOAD(glClearColor) LOAD(glBufferData)
    /* A probe of the driver, which is no mistake of the program's. */
    real_glEnable(9, 0, 0, 0, 0, 0, 0);
    real_glGetError(0, 0, 0, 0, 0, 0, 0);
}
