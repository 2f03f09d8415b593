/* One mistake, made through a wrapped loader. */
#include <glwhy.h>
#include <windows.h>
#include <GL/gl.h>

static glwhy_proc load(const char *name) {
    /* wglGetProcAddress knows nothing of OpenGL 1.1. */
    PROC found = wglGetProcAddress(name);
    return (glwhy_proc)(found ? found : GetProcAddress(GetModuleHandleA("opengl32.dll"), name));
}

int main(void) {
    const PIXELFORMATDESCRIPTOR needs = {sizeof needs, 1, PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL, PFD_TYPE_RGBA, 24};
    HDC device = GetDC(CreateWindowA("STATIC", "", WS_POPUP, 0, 0, 64, 64, NULL, NULL, NULL, NULL));
    SetPixelFormat(device, ChoosePixelFormat(device, &needs), &needs);
    if (!wglMakeCurrent(device, wglCreateContext(device))) return 1;

    void (*enable)(GLenum) = (void (*)(GLenum))glwhy_wrap_loader(load)("glEnable");
    enable(GL_BLEND);
    enable(GL_TRIANGLES); /* The mistake. */
    return 0;
}
