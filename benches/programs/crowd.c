/* Three frames at 1920 x 1080 of many textured squares, each with a matrix of its own.
 *
 *   ./crowd DRAWS [STRAY]
 *
 * The square with the number STRAY is moved off the screen.
 */
#include "case.h"

static const char *VERTEX =
    "#version 330 core\n"
    "layout(location = 0) in vec2 position;\n"
    "uniform mat4 model;\n"
    "out vec2 uv;\n"
    "void main() { uv = position; gl_Position = model * vec4(position, 0.0, 1.0); }\n";
static const char *FRAGMENT =
    "#version 330 core\n"
    "uniform sampler2D image;\n"
    "uniform vec4 tint;\n"
    "in vec2 uv;\n"
    "out vec4 colour;\n"
    "void main() { colour = texture(image, uv) * tint; }\n";

int main(int count, char **arguments) {
    static const float corners[] = {0, 0, 1, 0, 0, 1, 1, 1};
    const int draws = count > 1 ? atoi(arguments[1]) : 2000, stray = count > 2 ? atoi(arguments[2]) : -1;
    unsigned char texels[16 * 16 * 4];
    GLuint array, buffer, textures[16];
    start(CORE_33);
    surface = eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, 1920, EGL_HEIGHT, 1080, EGL_NONE});
    if (!eglMakeCurrent(display, surface, surface, context)) give_up("eglMakeCurrent");
    glViewport(0, 0, 1920, 1080);
    const GLuint made = program(VERTEX, FRAGMENT);
    glUseProgram(made);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glGenTextures(16, textures);
    for (int at = 0; at < 16; at++) {
        for (size_t byte = 0; byte < sizeof texels; byte++) texels[byte] = (unsigned char)(byte * (2 * at + 3));
        glBindTexture(GL_TEXTURE_2D, textures[at]);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 16, 16, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
        glGenerateMipmap(GL_TEXTURE_2D);
    }
    glEnable(GL_DEPTH_TEST);
    for (int frame = 0; frame < 3; frame++) {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        for (int at = 0; at < draws; at++) {
            const float x = at == stray ? 9 : at * 37 % 499 / 263.0f - 1, y = at * 101 % 487 / 263.0f - 1;
            const float model[16] = {0.08f, 0, 0, 0, 0, 0.14f, 0, 0, 0, 0, 1, 0, x, y, 0.9f - 1.8f * at / draws, 1};
            glUniformMatrix4fv(glGetUniformLocation(made, "model"), 1, GL_FALSE, model);
            glUniform4f(glGetUniformLocation(made, "tint"), 1, at % 97 / 97.0f, at % 89 / 89.0f, 1);
            glBindTexture(GL_TEXTURE_2D, textures[at % 16]);
            glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        }
        eglSwapBuffers(display, surface);
    }
    return 0;
}
