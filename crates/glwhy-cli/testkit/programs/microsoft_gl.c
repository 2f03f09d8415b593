/* Stands in for opengl32.dll on a machine with no driver. It declares nothing of windows.h, whose names it exports. */
#define EXPORT __declspec(dllexport)

EXPORT int wglChoosePixelFormat(void *device, const void *wanted) { return 1; }
EXPORT int wglSetPixelFormat(void *device, int format, const void *wanted) { return 1; }
EXPORT void *wglCreateContext(void *device) { return device; }
EXPORT int wglDeleteContext(void *context) { return 1; }
EXPORT int wglMakeCurrent(void *device, void *context) { return 1; }
EXPORT void *wglGetProcAddress(const char *name) { return 0; }

EXPORT const char *glGetString(unsigned name) {
    switch (name) {
    case 0x1F00: return "Microsoft Corporation";
    case 0x1F01: return "GDI Generic";
    case 0x1F02: return "1.1.0";
    default: return "";
    }
}
