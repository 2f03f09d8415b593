/* A correct 1080p program that shows a few shapes, fades to black, and stays so.
 *
 * It prints its worst frame since the fade began in milliseconds, by the clock and then in CPU time.
 */
#include "case.h"

enum { WIDTH = 1920, HEIGHT = 1080, SHAPES = 8, LIT_FRAMES = 60, FADING_FRAMES = 60, BLACK_FRAMES = 300 };

static const char *VERTEX =
    "#version 330 core\n"
    "layout(location = 0) in vec2 position;\n"
    "uniform float shift;\n"
    "void main() { gl_Position = vec4(position.x + shift, position.y, 0.0, 1.0); }\n";
static const char *FRAGMENT =
    "#version 330 core\n"
    "uniform float brightness;\n"
    "out vec4 colour;\n"
    "void main() { colour = vec4(brightness * vec3(1.0, 0.5, 0.2), 1.0); }\n";

static double larger(double a, double b) { return a > b ? a : b; }

int main(void) {
    static const float corners[] = {-0.1f, -0.5f, 0.1f, -0.5f, 0, 0.5f};
    GLuint array, buffer;
    start(CORE_33);
    surface = eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE});
    if (!eglMakeCurrent(display, surface, surface, context)) give_up("eglMakeCurrent");
    glViewport(0, 0, WIDTH, HEIGHT);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    const GLuint used = program(VERTEX, FRAGMENT);
    const GLint shift = glGetUniformLocation(used, "shift"), brightness = glGetUniformLocation(used, "brightness");
    glUseProgram(used);

    double worst = 0, worst_cpu = 0;
    for (int frame = -LIT_FRAMES; frame < FADING_FRAMES + BLACK_FRAMES; frame++) {
        const double wall = seconds(CLOCK_MONOTONIC), cpu = seconds(CLOCK_PROCESS_CPUTIME_ID);
        glClear(GL_COLOR_BUFFER_BIT);
        glUniform1f(brightness, frame < 0 ? 1 : (float)larger(0, 1 - (double)frame / FADING_FRAMES));
        for (int at = 0; at < SHAPES; at++) {
            glUniform1f(shift, (float)(2 * at + 1) / SHAPES - 1);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        present();
        if (frame < 0) continue;
        worst = larger(worst, seconds(CLOCK_MONOTONIC) - wall);
        worst_cpu = larger(worst_cpu, seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu);
    }
    const int status = glGetError() || finish();
    printf("%.3f %.3f\n", worst * 1e3, worst_cpu * 1e3);
    return status;
}
