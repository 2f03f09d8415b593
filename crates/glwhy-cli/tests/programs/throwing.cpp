// Many C++ programs throw from their debug callback.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <cstdio>
#include <stdexcept>

int main() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    eglInitialize(display, nullptr, nullptr);
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(display, nullptr, nullptr, eglCreateContext(display, EGL_NO_CONFIG_KHR, nullptr, nullptr));
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageCallback([](GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar *text, const void *) { throw std::runtime_error(text); }, nullptr);
    try {
        glEnable(0x1234); // thrown
    } catch (const std::exception &error) {
        std::printf("caught %s\n", error.what());
    }
    glDebugMessageCallback(nullptr, nullptr);
    glLineWidth(-1.0f); // afterwards
}
