/* Contexts, the functions beyond OpenGL 1.1, and a triangle. */
#pragma once
#include "window.h"

#include <GL/gl.h>

#define GL_ARRAY_BUFFER 0x8892
#define GL_STATIC_DRAW 0x88E4
#define GL_FRAGMENT_SHADER 0x8B30
#define GL_VERTEX_SHADER 0x8B31

#define LATER_FUNCTIONS(X) \
    X(void, glAttachShader, GLuint, GLuint) \
    X(void, glBindBuffer, GLenum, GLuint) \
    X(void, glBindVertexArray, GLuint) \
    X(void, glBufferData, GLenum, INT_PTR, const void *, GLenum) \
    X(void, glBufferSubData, GLenum, INT_PTR, INT_PTR, const void *) \
    X(void, glCompileShader, GLuint) \
    X(GLuint, glCreateProgram, void) \
    X(GLuint, glCreateShader, GLenum) \
    X(void, glEnableVertexAttribArray, GLuint) \
    X(void, glGenBuffers, GLsizei, GLuint *) \
    X(void, glGenVertexArrays, GLsizei, GLuint *) \
    X(void, glLinkProgram, GLuint) \
    X(void, glShaderSource, GLuint, GLsizei, const char **, const GLint *) \
    X(void, glUseProgram, GLuint) \
    X(void, glVertexAttribPointer, GLuint, GLint, GLenum, GLboolean, GLsizei, const void *) \
    X(HGLRC, wglCreateContextAttribsARB, HDC, HGLRC, const int *) \
    X(BOOL, wglMakeContextCurrentARB, HDC, HDC, HGLRC)

#define DECLARE(result, name, ...) result (*name)(__VA_ARGS__);
LATER_FUNCTIONS(DECLARE)
#define LOAD(result, name, ...) REQUIRE(*(PROC *)&name = wglGetProcAddress(#name));

static inline HGLRC start_plain(HDC device) {
    HGLRC context = wglCreateContext(device);
    REQUIRE(wglMakeCurrent(device, context));
    LATER_FUNCTIONS(LOAD)
    return context;
}

static inline HGLRC make_core(HDC device, HGLRC shared) {
    const int core_3_3[] = {0x2091, 3, 0x2092, 3, 0x9126, 1, 0};
    HGLRC context = wglCreateContextAttribsARB(device, shared, core_3_3);
    REQUIRE(context);
    return context;
}

static inline HGLRC start_core(HDC device) {
    HGLRC plain = start_plain(device), core = make_core(device, NULL);
    REQUIRE(wglMakeCurrent(device, core) && wglDeleteContext(plain));
    return core;
}

#define ORANGE "#version 330 core\nout vec4 colour;\nvoid main() { colour = vec4(1.0, 0.6, 0.0, 1.0); }\n"

/* Sets up a triangle that covers the centre. */
static inline void set_up_triangle(const char *fragment) {
    const char *texts[] = {"#version 330 core\nin vec2 at;\nvoid main() { gl_Position = vec4(at, 0, 1); }\n", fragment};
    const float corners[] = {-1, -1, 1, -1, 0, 1};
    GLuint program = glCreateProgram(), array, buffer;
    for (int stage = 0; stage < 2; stage++) {
        GLuint shader = glCreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &texts[stage], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}
