/* One mistake through each way to reach a function of OpenGL. */
#include "wgl.h"

int main(void) {
    start_plain(open_window());
    glEnable(1); // import
    printf("error %x\n", glGetError());

    void (*cull_face)(GLenum) = (void *)GetProcAddress(GetModuleHandleA("opengl32.dll"), "glCullFace");
    cull_face(2); // GetProcAddress
    glBindBuffer(3, 0); // wglGetProcAddress
    printf("error %x\n", glGetError());

    for (int time = 0; time < 2; time++) {
        HMODULE plug_in = LoadLibraryA("plug_in.dll");
        REQUIRE(plug_in);
        GetProcAddress(plug_in, "draw")();
        FreeLibrary(plug_in);
        printf("unloaded %d\n", !GetModuleHandleA("plug_in.dll"));
    }
    printf("unknown %d\n", !wglGetProcAddress("glNoSuchFunction"));
    return 0;
}
