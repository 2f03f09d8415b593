/* A DLL that imports OpenGL, and is loaded after the program has started. */
#include "common.h"

#include <GL/gl.h>

EXPORT INT_PTR draw(void) {
    glDepthFunc(4); // plug-in
    return 0;
}
