/* What the rules' examples share: a headless context with a 64x64 surface, and short ways to make correct objects. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <math.h>
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 64, FRAMES = 5 };
enum api { CORE_33, CORE_45, COMPAT_21, COMPAT_45, ES_20, ES_30, ES_31, ES_32 };

static EGLDisplay display;
static EGLSurface surface;
static EGLConfig config;
static EGLContext context;
static enum api started_api;
static unsigned char centre[4];

#define VERTEX                                  \
    "#version 330 core\n"                       \
    "layout(location = 0) in vec2 position;\n"  \
    "out vec2 uv;\n"                            \
    "void main() { uv = position * 0.5 + 0.5; gl_Position = vec4(position, 0.0, 1.0); }\n"
#define FRAGMENT          \
    "#version 330 core\n" \
    "out vec4 colour;\n"  \
    "void main() { colour = vec4(1.0, 0.5, 0.0, 1.0); }\n"

static inline void give_up(const char *step) {
    fprintf(stderr, "%s failed (EGL error 0x%x)\n", step, eglGetError());
    exit(99);
}

static inline EGLContext new_context(enum api api, EGLContext share) {
    static const EGLint versions[][2] = {{3, 3}, {4, 5}, {2, 1}, {4, 5}, {2, 0}, {3, 0}, {3, 1}, {3, 2}};
    const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION, versions[api][0], EGL_CONTEXT_MINOR_VERSION, versions[api][1],
        api <= CORE_45 || api == COMPAT_45 ? EGL_CONTEXT_OPENGL_PROFILE_MASK : EGL_NONE,
        api == COMPAT_45 ? EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT : EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    EGLContext made = eglCreateContext(display, config, share, attributes);
    if (!made) give_up("eglCreateContext");
    return made;
}

/* Opens a surface with `depth_bits` of depth (and 8 of stencil with any) and makes a context current. */
static inline void start_with(enum api api, int depth_bits) {
    const int es = api >= ES_20;
    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, es ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT,
        EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_ALPHA_SIZE, 8,
        EGL_DEPTH_SIZE, depth_bits, EGL_STENCIL_SIZE, depth_bits ? 8 : 0, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_NONE};
    EGLint count = 0;
    started_api = api;
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!eglInitialize(display, NULL, NULL)) give_up("eglInitialize");
    eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    if (!eglChooseConfig(display, wanted, &config, 1, &count) || !count) give_up("eglChooseConfig");
    surface = eglCreatePbufferSurface(display, config, size);
    context = new_context(api, EGL_NO_CONTEXT);
    if (!eglMakeCurrent(display, surface, surface, context)) give_up("eglMakeCurrent");
}

static inline void start(enum api api) { start_with(api, 24); }

static inline GLuint shader(GLenum stage, const char *source) {
    GLuint made = glCreateShader(stage);
    glShaderSource(made, 1, &source, NULL);
    glCompileShader(made);
    return made;
}

static inline GLuint program(const char *vertex, const char *fragment) {
    GLuint made = glCreateProgram();
    glAttachShader(made, shader(GL_VERTEX_SHADER, vertex));
    glAttachShader(made, shader(GL_FRAGMENT_SHADER, fragment));
    glLinkProgram(made);
    return made;
}

static inline GLuint use(const char *vertex, const char *fragment) {
    GLuint made = program(vertex, fragment);
    glUseProgram(made);
    return made;
}

/* Uses a program, in the context's own GLSL, whose fragments have the colour of an expression. */
static inline GLuint use_colour(const char *declarations, const char *colour) {
    const int is_old = started_api == COMPAT_21 || started_api >= ES_20;
    const char *version = started_api >= ES_20 ? "#version 100\nprecision mediump float;" : "#version 120";
    char vertex[256], fragment[512];
    snprintf(vertex, sizeof vertex,
             "%s\nattribute vec2 position;\nvarying vec2 uv;\n"
             "void main() { uv = position * 0.5 + 0.5; gl_Position = vec4(position, 0.0, 1.0); }\n", version);
    if (is_old)
        snprintf(fragment, sizeof fragment, "%s\n#define texture texture2D\n%s\nvarying vec2 uv;\nvoid main() { gl_FragColor = %s; }\n",
                 version, declarations, colour);
    else
        snprintf(fragment, sizeof fragment, "#version 330 core\n%s\nin vec2 uv;\nout vec4 colour;\nvoid main() { colour = %s; }\n",
                 declarations, colour);
    return use(is_old ? vertex : VERTEX, fragment);
}

static inline GLuint use_plain(void) { return use_colour("", "vec4(1.0, 0.5, 0.0, 1.0)"); }

static inline GLuint use_textured(void) { return use_colour("uniform sampler2D picture;", "texture(picture, uv)"); }

#include "example_shaders.h"

static inline GLuint vertex_array(void) {
    GLuint made;
    glGenVertexArrays(1, &made);
    glBindVertexArray(made);
    return made;
}

static inline GLuint buffer(GLenum target, GLsizeiptr size, const void *data) {
    GLuint made;
    glGenBuffers(1, &made);
    glBindBuffer(target, made);
    glBufferData(target, size, data, GL_STATIC_DRAW);
    return made;
}

/* Gives attribute 0 an anticlockwise triangle, and returns its buffer. */
static inline GLuint triangle(void) {
    static const float corners[] = {-0.8f, -0.8f, 0.8f, -0.8f, 0.0f, 0.8f};
    if (started_api != COMPAT_21 && started_api != ES_20) vertex_array();
    GLuint made = buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    return made;
}

static inline GLuint texture_2d(int width, int height) {
    GLuint made;
    void *pixels = memset(malloc((size_t)width * height * 4 + 1), 200, (size_t)width * height * 4);
    glGenTextures(1, &made);
    glBindTexture(GL_TEXTURE_2D, made);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, started_api == ES_20 ? GL_RGBA : GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    free(pixels);
    return made;
}

/* Binds a new framebuffer. Its texture stays bound too. */
static inline GLuint render_target(int width, int height) {
    GLuint made, colour = texture_2d(width, height);
    glGenFramebuffers(1, &made);
    glBindFramebuffer(GL_FRAMEBUFFER, made);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, colour, 0);
    return made;
}

static inline void present(void) { eglSwapBuffers(display, surface); }

/* Prints the centre pixel of the bound framebuffer, for tests that compare a run with and without glwhy. */
static inline void print_centre(void) {
    glReadPixels(SIZE / 2, SIZE / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, centre);
    printf("centre %d %d %d\n", centre[0], centre[1], centre[2]);
}

static inline int finish(void) {
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
    return 0;
}

#define EACH_FRAME                                                                                                     \
    for (int frame = 0; frame < FRAMES && (glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT), 1); \
         present(), frame++)

#endif
