/* What a program may do to the layer: odd contexts, bad pointers, and more than it keeps. */
#include "example.h"
#include <setjmp.h>

static jmp_buf escape;

static void APIENTRY leave(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const GLchar *text,
                           const void *user) {
    longjmp(escape, 1);
}

static void helper(GLenum capability) { glEnable(capability); }

int main(int argc, char **argv) {
    const char *which = argv[1];
    void *const bad = (void *)16;
    start(CORE_45);
    if (!strcmp(which, "no-error")) {
        const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, 0x31B3, EGL_TRUE, EGL_NONE};
        eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, attributes));
        GLint flags;
        glGetIntegerv(GL_CONTEXT_FLAGS, &flags);
        printf("flags %x\n", flags);
        glEnable(0x1234); // without errors
    } else if (!strcmp(which, "pointers")) {
        glObjectLabel(GL_TEXTURE, 77, -1, bad);
        glShaderSource(77, 3, bad, bad);
        glGetUniformLocation(77, bad);
        glGenTextures(-1, bad);
        glDeleteBuffers(-1, bad);
        glUniformMatrix4fv(0, 1 << 30, GL_FALSE, bad);
        glBufferData(GL_ARRAY_BUFFER, -1, bad, GL_STATIC_DRAW);
        glDrawBuffers(1 << 30, bad);
        glTexParameterfv(0, 0, bad);
        glMultiDrawArrays(GL_TRIANGLES, bad, bad, -1);
        use_plain();
        glUniformMatrix4fv(-1, 1 << 20, GL_FALSE, bad);
        glDeleteTextures(0, bad);
    } else if (!strcmp(which, "longjmp")) {
        glEnable(GL_DEBUG_OUTPUT);
        glDebugMessageCallback(leave, NULL);
        if (!setjmp(escape)) glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, 1, GL_DEBUG_SEVERITY_HIGH, -1, "go");
        helper(GL_DITHER);
        glDebugMessageCallback(NULL, NULL);
        glEnable(0x1234); // after the jump
    } else if (!strcmp(which, "abort")) {
        glEnable(GL_DEBUG_OUTPUT);
        glDebugMessageCallback(leave, NULL);
        if (setjmp(escape)) abort();
        glEnable(0x1234); // fatal
    } else if (!strcmp(which, "egl-error")) {
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglMakeCurrent(display, surface, surface, bad);
        glGetString(GL_VERSION);
        printf("egl 0x%x\n", eglGetError());
    } else if (!strcmp(which, "causes")) {
        const GLint location = glGetUniformLocation(use_colour("uniform float level;", "vec4(level)"), "level");
        for (int round = 0; round < 12; round++) glUniform1i(round < 10 ? location : 77, 1);
    } else if (!strcmp(which, "helper")) {
        for (int round = 0; round < 100000; round++) {
            helper(GL_DITHER);
            helper(0x1234); // every round
            if (round % 4 == 0) helper(0x1234); // every fourth round
        }
    }
    printf("error 0x%x\n", glGetError());
    return finish();
}
