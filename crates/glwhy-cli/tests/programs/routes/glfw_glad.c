#include <glad/gl.h>

#include "mistake.h"
#include <GLFW/glfw3.h>
#include <string.h>

int main(int argc, char **argv) {
    /* Twice, since glfwTerminate unloads the GL library. */
    for (int round = 0; round < 2; round++) {
        if (!glfwInit()) return 99;
        if (argc > 1 && !strcmp(argv[1], "egl")) glfwWindowHint(GLFW_CONTEXT_CREATION_API, GLFW_EGL_CONTEXT_API);
        if (argc > 1 && !strcmp(argv[1], "osmesa")) glfwWindowHint(GLFW_CONTEXT_CREATION_API, GLFW_OSMESA_CONTEXT_API);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        GLFWwindow *window = glfwCreateWindow(64, 64, "glfw", NULL, NULL);
        if (!window) return 99;
        glfwMakeContextCurrent(window);
        if (!gladLoadGL(glfwGetProcAddress)) return 99;
        printf("debug %d\n", glfwGetWindowAttrib(window, GLFW_OPENGL_DEBUG_CONTEXT));
        MISTAKE();
        REPORT();
        glClearColor(0.2f, 0.3f, 0.3f, 1.0f);
        glClear(GL_COLOR_BUFFER_BIT);
        glfwSwapBuffers(window);
        glfwTerminate();
    }
}
