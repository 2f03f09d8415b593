// Draws a triangle with one planted mistake, which glwhy shows at its line.
#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <glwhy.h>

#include <cstdio>

static const char *const VERTEX = R"(#version 330 core
const vec2 corners[3] = vec2[](vec2(-0.8, -0.8), vec2(0.8, -0.8), vec2(0.0, 0.8));
void main() { gl_Position = vec4(corners[gl_VertexID], 0.0, 1.0); }
)";

static const char *const FRAGMENT = R"(#version 330 core
uniform float brightness;
out vec4 colour;
void main() { colour = vec4(0.2 + brightness, 0.2, 0.2, 1.0); }
)";

static void attach(GLuint program, GLenum stage, const char *source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

int main() {
    glfwSetErrorCallback([](int, const char *text) { std::fprintf(stderr, "GLFW: %s\n", text); });
    if (!glfwInit()) return 1;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    GLFWwindow *window = glfwCreateWindow(320, 240, "glwhy", nullptr, nullptr);
    if (!window) return 1;
    glfwMakeContextCurrent(window);

    // The one line that glwhy needs.
    if (!gladLoadGL(glwhy_wrap_loader(glfwGetProcAddress))) return 1;

    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, VERTEX);
    attach(program, GL_FRAGMENT_SHADER, FRAGMENT);
    glLinkProgram(program);
    glUseProgram(program);
    const GLint brightness = glGetUniformLocation(program, "brightness");
    GLuint vertex_array = 0;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);

    for (int frame = 0; frame < 60 && !glfwWindowShouldClose(window); frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glUniform1i(brightness, 1); // The mistake
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glwhy_end_frame(); // Optional.
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    glfwTerminate();
}
