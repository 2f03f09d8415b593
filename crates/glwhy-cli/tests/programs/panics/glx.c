/* Makes a context through GLX and shows a frame, then checks that its error handler and its display are still its own. */
#define GLX_GLXEXT_PROTOTYPES
#include <GL/glx.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static int ignore_error(Display *display, XErrorEvent *event) { return 0; }

static void *use_display(void *display) {
    XSync(display, False);
    return NULL;
}

int main(void) {
    alarm(100);
    XInitThreads();
    Display *display = XOpenDisplay(NULL);
    XSetErrorHandler(ignore_error);
    int count;
    GLXFBConfig config = *glXChooseFBConfig(display, 0, (int[]){GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, None}, &count);
    GLXPbuffer surface = glXCreatePbuffer(display, config, (int[]){GLX_PBUFFER_WIDTH, 8, GLX_PBUFFER_HEIGHT, 8, None});
    PFNGLXCREATECONTEXTATTRIBSARBPROC create =
        (PFNGLXCREATECONTEXTATTRIBSARBPROC)glXGetProcAddress((const GLubyte *)"glXCreateContextAttribsARB");
    GLXContext context = create(display, config, NULL, True, (int[]){GLX_CONTEXT_MAJOR_VERSION_ARB, 3, None});
    printf("switch %d\n", glXMakeContextCurrent(display, surface, surface, context));

    GLint flags = -1;
    glGetIntegerv(GL_CONTEXT_FLAGS, &flags);
    printf("flags %d\n", flags);
    glClear(GL_COLOR_BUFFER_BIT);
    glXSwapBuffers(display, surface);

    pthread_t other;
    pthread_create(&other, NULL, use_display, display);
    pthread_join(other, NULL);
    printf("own handler %d\n", XSetErrorHandler(NULL) == ignore_error);
}
