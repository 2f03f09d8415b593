// Built twice: as a stand-in for EGL whose functions throw, and as a program that catches what they throw.
#include <EGL/egl.h>
#include <cstdio>

#ifdef LIBRARY
EGLContext eglCreateContext(EGLDisplay, EGLConfig, EGLContext, const EGLint *) { throw "create"; }
EGLBoolean eglMakeCurrent(EGLDisplay, EGLSurface, EGLSurface, EGLContext) { throw "switch"; }
EGLBoolean eglSwapBuffers(EGLDisplay, EGLSurface) { throw "swap"; }
EGLBoolean eglDestroyContext(EGLDisplay, EGLContext) { throw "destroy"; }
__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *) { throw "lookup"; }
#else
#define CATCH(call) try { call; } catch (const char *thrown) { std::printf("%s ", thrown); }

int main() {
    CATCH(eglCreateContext(0, 0, 0, 0))
    CATCH(eglMakeCurrent(0, 0, 0, 0))
    CATCH(eglSwapBuffers(0, 0))
    CATCH(eglDestroyContext(0, 0))
    CATCH(eglGetProcAddress("glClear"))
}
#endif
