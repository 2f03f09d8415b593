/* Draws a triangle with GLFW. With an argument, it draws more vertices than it has. */
#include "triangle.h"

/* The wheel that holds the DLL has no header. */
enum { GLFW_CONTEXT_VERSION_MAJOR = 0x22002, GLFW_CONTEXT_VERSION_MINOR, GLFW_OPENGL_PROFILE = 0x22008 };
enum { GLFW_OPENGL_CORE_PROFILE = 0x32001 };
int glfwInit(void);
void glfwWindowHint(int hint, int value);
void *glfwCreateWindow(int width, int height, const char *title, void *monitor, void *shared);
void glfwMakeContextCurrent(void *window);
void *glfwGetProcAddress(const char *name);
void glfwSwapBuffers(void *window);
void glfwPollEvents(void);
void glfwTerminate(void);

int main(int argc, char **argv) {
    if (!glfwInit())
        return 2;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    void *window = glfwCreateWindow(200, 200, "GLFW", NULL, NULL);
    if (!window)
        return 3;
    glfwMakeContextCurrent(window);
    set_up_triangle(glfwGetProcAddress);
    for (int frame = 0; frame < 10; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArraysInstanced(GL_TRIANGLES, 0, argc > 1 ? 6 : 3, 1); // the draw
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    glfwTerminate();
    return 0;
}
