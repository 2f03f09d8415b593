/* Reaches GL through addresses: its own of a function, and those in a table of a library (-DLIBRARY). */
#ifdef LIBRARY
#include <GL/gl.h>

void (*const table[])(GLenum) = {glCullFace, glFrontFace};

void enable(GLenum capability) { glEnable(capability); }
#else
#include "example.h"
#include <dlfcn.h>

extern void (*const table[2])(GLenum);
void enable(GLenum capability);

int main(void) {
    void (*volatile own)(GLenum) = glEnable;
    start(CORE_33);
    enable(1);
    own(2);
    table[1](3);
    printf("same %d\n", (void *)own == dlsym(NULL, "glEnable"));
}
#endif
