/* The manual's example: an orange triangle that two mistakes keep off the screen. It needs no display or GPU.
 *
 *     gcc -g triangle.c -o triangle -lEGL -lOpenGL
 */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdio.h>

static const char *VERTEX_SHADER =
    "#version 330 core\n"
    "layout(location = 0) in vec2 position;\n"
    "void main() { gl_Position = vec4(position, 0.0, 1.0); }\n";

static const char *FRAGMENT_SHADER =
    "#version 330 core\n"
    "uniform float brightness = 0.9;\n"
    "out vec4 colour;\n"
    "void main() { colour = vec4(vec3(1.0, 0.5, 0.1) * brightness, 1.0); }\n";

static void attach(GLuint program, GLenum stage, const char *text) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static GLuint load_scene(void) {
    static const float corners[] = {-0.8f, -0.7f, 0.0f, 0.8f, 0.8f, -0.7f};
    GLuint program = glCreateProgram(), vertex_array, vertices;
    GLint is_linked;
    attach(program, GL_VERTEX_SHADER, VERTEX_SHADER);
    attach(program, GL_FRAGMENT_SHADER, FRAGMENT_SHADER);
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked) fputs("the shaders did not link\n", stderr);
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glGenBuffers(1, &vertices);
    glBindBuffer(GL_ARRAY_BUFFER, vertices);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glEnable(GL_CULL_FACE);
    return program;
}

static void draw_scene(GLuint program) {
    GLint brightness = glGetUniformLocation(program, "brightness");
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(program);
    glUniform1i(brightness, 1);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

int main(void) {
    /* An off-screen surface stands in for a window. */
    const EGLint needs[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_RED_SIZE, 8, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, 320, EGL_HEIGHT, 200, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config = NULL;
    EGLint found;
    eglInitialize(display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    eglChooseConfig(display, needs, &config, 1, &found);
    EGLSurface window = eglCreatePbufferSurface(display, config, size);
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    if (!context || !eglMakeCurrent(display, window, window, context)) {
        fputs("cannot make an OpenGL 3.3 context\n", stderr);
        return 1;
    }

    GLuint program = load_scene();
    for (int frame = 0; frame < 60; frame++) {
        draw_scene(program);
        eglSwapBuffers(display, window);
    }
    return 0;
}
