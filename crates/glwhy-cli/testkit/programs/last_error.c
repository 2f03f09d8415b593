/* Prints what GetLastError gives after each call. */
#include "wgl.h"

#define TRY(call) (SetLastError(12345), (void)(call), printf("%s: %lu\n", #call, GetLastError()))

int main(void) {
    HDC device = open_window();
    HGLRC context;
    start_core(device);
    set_up_triangle(ORANGE);
    for (int frame = 0; frame < 4; frame++) {
        TRY(glClear(GL_COLOR_BUFFER_BIT));
        TRY(glDrawArrays(GL_TRIANGLES, 0, 3));
        TRY(glEnable(1)); // import
        TRY(glBindBuffer(2, 0)); // wglGetProcAddress
        TRY(glGetError());
        TRY(SwapBuffers(device));
    }
    TRY(wglGetProcAddress("glBindBuffer"));
    TRY(wglGetProcAddress("glNoSuchFunction"));
    TRY(GetProcAddress(GetModuleHandleA("opengl32.dll"), "glEnable"));
    TRY(GetProcAddress(GetModuleHandleA("opengl32.dll"), "glNoSuchFunction"));
    TRY(LoadLibraryA("no such library.dll"));
    TRY(context = wglCreateContext(device));
    TRY(wglMakeCurrent(device, context));
    TRY(wglMakeCurrent(NULL, NULL));
    TRY(wglDeleteContext(context));
    TRY(wglMakeCurrent(device, context));
    TRY(wglCreateContext(NULL));
    return 0;
}
