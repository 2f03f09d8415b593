/* A pbuffer and its context, for case.h. */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <sys/resource.h>

static EGLDisplay display;
static EGLSurface surface;
static EGLConfig config;
static EGLContext context;

static inline void give_up(const char *step) {
    fprintf(stderr, "case: %s failed (EGL error 0x%x)\n", step, eglGetError());
    exit(99);
}

static inline EGLContext new_context(enum api api, EGLContext share) {
    static const EGLint versions[][2] = {{3, 3}, {4, 5}, {2, 1}, {2, 0}, {3, 1}};
    const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION, versions[api][0],
        EGL_CONTEXT_MINOR_VERSION, versions[api][1],
        api <= CORE_45 ? EGL_CONTEXT_OPENGL_PROFILE_MASK : EGL_NONE,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_NONE};
    EGLContext made = eglCreateContext(display, config, share, attributes);
    if (!made) give_up("eglCreateContext");
    return made;
}

/* Opens a surface with `depth_bits` of depth (and 8 of stencil with any) and makes a context current. */
static inline void start_with(enum api api, int depth_bits) {
    const int es = api >= ES_20;
    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,
        EGL_RENDERABLE_TYPE, es ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT,
        EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_ALPHA_SIZE, 8,
        EGL_DEPTH_SIZE, depth_bits, EGL_STENCIL_SIZE, depth_bits ? 8 : 0,
        EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_NONE};
    EGLint count = 0;
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!eglInitialize(display, NULL, NULL)) give_up("eglInitialize");
    eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    if (!eglChooseConfig(display, wanted, &config, 1, &count) || !count) give_up("eglChooseConfig");
    surface = eglCreatePbufferSurface(display, config, size);
    context = new_context(api, EGL_NO_CONTEXT);
    if (!eglMakeCurrent(display, surface, surface, context)) give_up("eglMakeCurrent");
}

static inline void swap(void) { eglSwapBuffers(display, surface); }

static inline void close_surface(void) {
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
}

static inline long peak_kib(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}
