/* Stands between a program and Mesa, for what only other drivers do. Link it before libEGL.
 * HIDDEN_WINDOW: the window owns no pixels, so it reads as zeros and no sample passes there.
 * ONLY_FRAMEBUFFER=n: a draw into any later framebuffer object is refused, as a multiview draw is. */
#define _GNU_SOURCE
#include <GL/gl.h>
#include <GL/glext.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static void *real(const char *name) {
    void *(*find)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
    return ((void *(*)(const char *))find(dlopen("libEGL.so.1", RTLD_NOW), "eglGetProcAddress"))(name);
}

static GLint bound(GLenum binding) {
    GLint name;
    ((__typeof__(glGetIntegerv) *)real("glGetIntegerv"))(binding, &name);
    return name;
}

static void read_pixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type, void *pixels) {
    ((__typeof__(glReadPixels) *)real("glReadPixels"))(x, y, width, height, format, type, pixels);
    if (getenv("HIDDEN_WINDOW") && !bound(GL_READ_FRAMEBUFFER_BINDING) && format != GL_STENCIL_INDEX)
        memset(pixels, 0, (size_t)width * height * 4);
}

static void query_result(GLuint query, GLenum name, GLuint *result) {
    ((PFNGLGETQUERYOBJECTUIVPROC)real("glGetQueryObjectuiv"))(query, name, result);
    if (getenv("HIDDEN_WINDOW") && !bound(GL_DRAW_FRAMEBUFFER_BINDING)) *result = 0;
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
    const char *only = getenv("ONLY_FRAMEBUFFER");
    const int is_refused = only && bound(GL_DRAW_FRAMEBUFFER_BINDING) > atoi(only);
    ((__typeof__(glDrawArrays) *)real("glDrawArrays"))(mode, first, is_refused ? -1 : count);
}

void *eglGetProcAddress(const char *name) {
    if (!strcmp(name, "glReadPixels")) return read_pixels;
    if (!strcmp(name, "glGetQueryObjectuiv")) return query_result;
    return strcmp(name, "glDrawArrays") ? real(name) : glDrawArrays;
}

/* glwhy asks the library that makes a context current for its functions. */
unsigned eglMakeCurrent(void *display, void *draw, void *read, void *context) {
    return ((__typeof__(eglMakeCurrent) *)real("eglMakeCurrent"))(display, draw, read, context);
}
