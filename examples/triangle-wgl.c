/* An orange triangle in a window of Windows, which one mistake keeps off the screen. Build it with either of these:
 *
 *     cl /Zi triangle-wgl.c opengl32.lib gdi32.lib user32.lib
 *     gcc -g triangle-wgl.c -o triangle-wgl.exe -lopengl32 -lgdi32
 */
#include <stdio.h>
#include <windows.h>
#include <GL/gl.h>

static void draw_scene(void) {
    static const float corners[] = {-0.8f, -0.7f, 0.8f, -0.7f, 0.0f, 0.8f};
    glClear(GL_COLOR_BUFFER_BIT);
    glColor3f(1.0f, 0.5f, 0.1f);
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, corners);
    glDrawArrays(GL_FILL, 0, 3); /* The mistake: this wants GL_TRIANGLES. */
}

static HDC open_window(void) {
    const WNDCLASSA kind = {.style = CS_OWNDC, .lpfnWndProc = DefWindowProcA, .lpszClassName = "triangle"};
    const PIXELFORMATDESCRIPTOR needs = {
        sizeof needs, 1, PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER, PFD_TYPE_RGBA, 24};
    RegisterClassA(&kind);
    HDC device = GetDC(CreateWindowA("triangle", "Triangle", WS_CAPTION | WS_VISIBLE, 0, 0, 320, 200, NULL, NULL, NULL, NULL));
    SetPixelFormat(device, ChoosePixelFormat(device, &needs), &needs);
    return device;
}

int main(void) {
    HDC device = open_window();
    if (!wglMakeCurrent(device, wglCreateContext(device))) {
        fputs("cannot make an OpenGL context\n", stderr);
        return 1;
    }
    for (int frame = 0; frame < 60; frame++) {
        MSG message;
        while (PeekMessageA(&message, NULL, 0, 0, PM_REMOVE)) DispatchMessageA(&message);
        draw_scene();
        SwapBuffers(device);
    }
    return 0;
}
