/* A window and a 3.3 core context, for case.h on Windows. It has the functions that calls.c needs. */
#include <GL/gl.h>
#include <GL/glext.h>
#include <GL/wglext.h>

#define EACH_FUNCTION(DO) \
    DO(PFNGLATTACHSHADERPROC, glAttachShader) \
    DO(PFNGLBEGINQUERYPROC, glBeginQuery) \
    DO(PFNGLBINDBUFFERPROC, glBindBuffer) \
    DO(PFNGLBINDFRAMEBUFFERPROC, glBindFramebuffer) \
    DO(PFNGLBINDVERTEXARRAYPROC, glBindVertexArray) \
    DO(PFNGLBUFFERDATAPROC, glBufferData) \
    DO(PFNGLCOMPILESHADERPROC, glCompileShader) \
    DO(PFNGLCREATEPROGRAMPROC, glCreateProgram) \
    DO(PFNGLCREATESHADERPROC, glCreateShader) \
    DO(PFNGLDEBUGMESSAGECALLBACKPROC, glDebugMessageCallback) \
    DO(PFNGLDEBUGMESSAGECONTROLPROC, glDebugMessageControl) \
    DO(PFNGLENABLEVERTEXATTRIBARRAYPROC, glEnableVertexAttribArray) \
    DO(PFNGLENDQUERYPROC, glEndQuery) \
    DO(PFNGLGENBUFFERSPROC, glGenBuffers) \
    DO(PFNGLGENQUERIESPROC, glGenQueries) \
    DO(PFNGLGENVERTEXARRAYSPROC, glGenVertexArrays) \
    DO(PFNGLGETQUERYOBJECTUIVPROC, glGetQueryObjectuiv) \
    DO(PFNGLGETUNIFORMLOCATIONPROC, glGetUniformLocation) \
    DO(PFNGLLINKPROGRAMPROC, glLinkProgram) \
    DO(PFNGLSHADERSOURCEPROC, glShaderSource) \
    DO(PFNGLUNIFORM4FPROC, glUniform4f) \
    DO(PFNGLUNIFORMMATRIX4FVPROC, glUniformMatrix4fv) \
    DO(PFNGLUSEPROGRAMPROC, glUseProgram) \
    DO(PFNGLVERTEXATTRIBPOINTERPROC, glVertexAttribPointer)
#define DECLARE(type, name) static type name;
#define LOAD(type, name) name = (type)(void *)wglGetProcAddress(#name);

EACH_FUNCTION(DECLARE)

static HDC surface;

static inline void start_with(enum api api, int depth_bits) {
    const DWORD flags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER;
    const PIXELFORMATDESCRIPTOR format = {.dwFlags = flags, .cColorBits = 32, .cDepthBits = (BYTE)depth_bits};
    const int core[] = {WGL_CONTEXT_MAJOR_VERSION_ARB, 3, WGL_CONTEXT_MINOR_VERSION_ARB, 3, 0};
    surface = GetDC(CreateWindowA("static", "", WS_POPUP | WS_VISIBLE, 0, 0, SIZE, SIZE, NULL, NULL, NULL, NULL));
    SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format);
    wglMakeCurrent(surface, wglCreateContext(surface));
    PFNWGLCREATECONTEXTATTRIBSARBPROC create = (void *)wglGetProcAddress("wglCreateContextAttribsARB");
    if (api != CORE_33 || !create || !wglMakeCurrent(surface, create(surface, NULL, core))) {
        fprintf(stderr, "case: no context (Windows error 0x%lx)\n", GetLastError());
        exit(99);
    }
    EACH_FUNCTION(LOAD)
}

static inline void swap(void) { SwapBuffers(surface); }

static inline void close_surface(void) { wglMakeCurrent(NULL, NULL); }
