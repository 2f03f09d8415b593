/* Shows 40 correct frames with the function that the argument names. Mesa's software drivers offer only
 * glXCopySubBufferMESA, so -DLIBRARY gives the others, which print their arguments. */
#include <stdio.h>

#ifdef LIBRARY
long glXSwapBuffersMscOML(void *display, long drawable, long a, long b, long c) { return printf("%ld %ld %ld\n", a, b, c); }
int eglPostSubBufferNV(void *display, void *surface, int x, int y, int w, int h) { return printf("%d %d %d %d\n", x, y, w, h); }
int eglSwapBuffersRegionNOK(void *display, void *surface, int count, int *boxes) { return printf("%d %d\n", count, boxes[2]); }
int eglSwapBuffersRegion2NOK(void *display, void *surface, int count, int *boxes) { return printf("%d %d\n", count, boxes[2]); }
int eglSwapBuffersWithFrameTokenANGLE(void *display, void *surface, long token) { return printf("%ld\n", token); }
#else
#include "example.h"
#include <GL/glx.h>
#include <dlfcn.h>

int main(int count, char **arguments) {
    const char *name = arguments[count - 1];
    void *target, *connection;
    if (name[0] == 'e') {
        start(COMPAT_45);
        connection = display, target = surface;
    } else {
        Display *x = connection = XOpenDisplay(NULL);
        XVisualInfo *visual = glXChooseVisual(x, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, 0});
        XSetWindowAttributes look = {.colormap = XCreateColormap(x, DefaultRootWindow(x), visual->visual, AllocNone)};
        Window window = XCreateWindow(x, DefaultRootWindow(x), 0, 0, 64, 64, 0, visual->depth, InputOutput, visual->visual, CWColormap, &look);
        XMapWindow(x, window);
        glXMakeCurrent(x, window, glXCreateContext(x, visual, NULL, True));
        target = (void *)window;
    }
    long (*show)(void *, void *, long, long, long, long) =
        strstr(name, "MESA") ? (void *)glXGetProcAddress((const GLubyte *)name) : dlsym(NULL, name);
    int box[] = {0, 0, 64, 64};
    for (int frame = 0; frame < 40; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glRectf(-0.5f, -0.5f, 0.5f, 0.5f);
        if (strstr(name, "SubBuffer")) {
            show(connection, target, 0, 0, 64, 32);
            show(connection, target, 0, 32, 64, 32);
        } else if (strstr(name, "Region")) {
            show(connection, target, 1, (long)box, 0, 0);
        } else {
            show(connection, target, 1L << 40, 2L << 40, 3L << 40, 0);
        }
    }
}
#endif
