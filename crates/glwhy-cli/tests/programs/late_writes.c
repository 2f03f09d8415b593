/* A library that stands in for a GPU on which a shader's writes arrive only with a barrier. It tells of each read of a
 * buffer that comes too early. Link it before libEGL. */
#define _GNU_SOURCE
#include <GL/gl.h>
#include <GL/glext.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static int has_barrier;

static void *real(const char *name) {
    void *(*find)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
    return ((void *(*)(const char *))find(dlopen("libEGL.so.1", RTLD_NOW), "eglGetProcAddress"))(name);
}

static void barrier(GLbitfield bits) {
    has_barrier |= (bits & GL_BUFFER_UPDATE_BARRIER_BIT) != 0;
    ((PFNGLMEMORYBARRIERPROC)real("glMemoryBarrier"))(bits);
}

static void read_buffer(GLenum target, GLintptr offset, GLsizeiptr size, void *data) {
    puts(has_barrier ? "read after a barrier" : "read too early");
    ((PFNGLGETBUFFERSUBDATAPROC)real("glGetBufferSubData"))(target, offset, size, data);
}

void *eglGetProcAddress(const char *name) {
    if (!strcmp(name, "glMemoryBarrier")) return barrier;
    return strcmp(name, "glGetBufferSubData") ? real(name) : (void *)read_buffer;
}

unsigned eglMakeCurrent(void *display, void *draw, void *read, void *context) {
    return ((unsigned (*)(void *, void *, void *, void *))real("eglMakeCurrent"))(display, draw, read, context);
}
