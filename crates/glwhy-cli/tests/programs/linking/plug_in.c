/* Makes a mistake in its constructor, one by a linked function, and one by a function that it looks up. */
#include <GL/gl.h>
#include <dlfcn.h>

#ifndef NO_CONSTRUCTOR
__attribute__((constructor)) static void at_load(void) { glCullFace(1); }
#endif

void draw(void) {
    glEnable(2);
    ((void (*)(GLenum))dlsym(dlopen("libOpenGL.so.0", RTLD_LAZY), "glDisable"))(3);
}
