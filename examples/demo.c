/* A first triangle with two mistakes: one that GL refuses, and one that it accepts in silence.
 *
 *   cc -g demo.c -o demo -lEGL -lOpenGL && glwhy ./demo
 */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdio.h>

static const char *VERTEX = "#version 330 core\n"
                            "layout(location = 0) in vec2 position;\n"
                            "void main() { gl_Position = vec4(position, 0.0, 1.0); }\n";
static const char *FRAGMENT = "#version 330 core\n"
                              "uniform float brightness = 0.5;\n"
                              "out vec4 colour;\n"
                              "void main() { colour = vec4(brightness, brightness, 0.0, 1.0); }\n";

/* A 64x64 surface that needs no display. */
static int open_surface(void) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_RED_SIZE, 8, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, 64, EGL_HEIGHT, 64, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    EGLConfig config;
    EGLint count = 0;
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return 0;
    if (!eglChooseConfig(display, wanted, &config, 1, &count) || !count) return 0;
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    return eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, version));
}

static void attach(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

int main(void) {
    if (!open_surface()) return fprintf(stderr, "demo: no OpenGL 3.3 through surfaceless EGL\n"), 1;

    const float corners[] = {-0.8f, -0.8f, 0.0f, 0.8f, 0.8f, -0.8f};
    GLuint array, buffer;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);

    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, VERTEX);
    attach(program, GL_FRAGMENT_SHADER, FRAGMENT);
    glLinkProgram(program);
    glUseProgram(program);
    GLint brightness = glGetUniformLocation(program, "brightness");
    glEnable(GL_CULL_FACE);

    for (int frame = 0; frame < 60; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glUniform1i(brightness, 1);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
    }
    return 0;
}
