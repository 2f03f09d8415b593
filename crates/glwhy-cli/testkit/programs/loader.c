/* Imports nothing from opengl32.dll, and loads it as GLFW and SDL do. */
#include "window.h"

int main(void) {
    REQUIRE(!GetModuleHandleA("opengl32.dll"));
    HMODULE library = LoadLibraryW(L"OPENGL32");
    HGLRC (*create_context)(HDC) = (void *)GetProcAddress(library, "wglCreateContext");
    BOOL (*make_current)(HDC, HGLRC) = (void *)GetProcAddress(library, "wglMakeCurrent");
    PROC (*get_address)(const char *) = (void *)GetProcAddress(library, "wglGetProcAddress");
    void (*enable)(unsigned) = (void *)GetProcAddress(library, "glEnable");

    HDC device = open_window();
    REQUIRE(make_current(device, create_context(device)));
    void (*bind_buffer)(unsigned, unsigned) = (void *)get_address("glBindBuffer");
    enable(1); // GetProcAddress
    bind_buffer(2, 0); // wglGetProcAddress
    SwapBuffers(device);
    return 0;
}
