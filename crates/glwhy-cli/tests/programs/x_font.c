/* Makes display lists of an X font, some of whose glyphs are empty, and prints the GL error that follows. */
#include <GL/glx.h>
#include <stdio.h>

int main(void) {
    Display *x = XOpenDisplay(NULL);
    XVisualInfo *visual = glXChooseVisual(x, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, 0});
    XSetWindowAttributes attributes = {.colormap = XCreateColormap(x, DefaultRootWindow(x), visual->visual, AllocNone)};
    Window window = XCreateWindow(x, DefaultRootWindow(x), 0, 0, 64, 64, 0, visual->depth, InputOutput, visual->visual,
                                  CWColormap, &attributes);
    glXMakeCurrent(x, window, glXCreateContext(x, visual, NULL, True));
    glXUseXFont(XLoadFont(x, "fixed"), 0, 256, glGenLists(256));
    printf("%#x\n", glGetError());
}
