/* Shows a triangle for ten frames. `scene culled` hides it, and `scene shader FILE` reads its fragment shader. */
#include "wgl.h"

#include <shellapi.h>

static const char *read_shader(void) {
    static char text[4096];
    int count;
    FILE *file = _wfopen(CommandLineToArgvW(GetCommandLineW(), &count)[2], L"rb");
    REQUIRE(file && fread(text, 1, sizeof text - 1, file));
    fclose(file);
    return text;
}

int main(int argc, char **argv) {
    HDC device = open_window();
    start_core(device);
    set_up_triangle(MODE("shader") ? read_shader() : ORANGE);
    glEnable(GL_CULL_FACE);
    glCullFace(MODE("culled") ? GL_FRONT : GL_BACK);
    for (int frame = 0; frame < 10; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_TRIANGLES, 0, 3); // draw
        SwapBuffers(device);
    }
    return 0;
}
