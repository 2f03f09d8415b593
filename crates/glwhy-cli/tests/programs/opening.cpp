// Reads a shader from another folder in the way that the argument names, moves on, and compiles it.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <fstream>
#include <string>
#include <unistd.h>

extern "C" unsigned glCreateShader(unsigned);
extern "C" void glShaderSource(unsigned, int, const char **, const int *);
extern "C" void glCompileShader(unsigned);

int main(int, char **arguments) {
    std::string way = arguments[1];
    const char *folder = arguments[2], *name = arguments[3];
    static char text[400];
    errno = 0;
    if (way == "openat") {
        read(openat(open(folder, O_DIRECTORY), name, O_RDONLY), text, sizeof text - 1);
    } else if (way == "open") {
        read(open((std::string(folder) + "/" + name).c_str(), O_RDONLY), text, sizeof text - 1);
    } else if (chdir(folder) == 0 && way == "fopen") {
        fread(text, 1, sizeof text - 1, fopen(name, "rb"));
    } else {
        std::ifstream(name).read(text, sizeof text - 1);
    }
    std::printf("errno %d, next descriptor %d\n", errno, dup(0));
    int refused = open(reinterpret_cast<const char *>(16), O_RDONLY);
    std::printf("bad pointer %d %d\n", refused, errno);
    chdir("/");

    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    eglInitialize(display, nullptr, nullptr);
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(display, nullptr, nullptr, eglCreateContext(display, EGL_NO_CONFIG_KHR, nullptr, nullptr));
    const char *source = text;
    unsigned shader = glCreateShader(0x8B30);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
}
