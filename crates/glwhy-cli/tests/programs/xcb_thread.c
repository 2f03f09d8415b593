/* One thread sends xcb requests, as a toolkit's does, while another makes contexts on the same connection. The last
 * context is refused, and that X error must reach the program's handler once. */
#include <GL/glx.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

void *XGetXCBConnection(Display *);
unsigned xcb_no_operation(void *);
int xcb_flush(void *);

static atomic_int is_done, errors;

static int count_error(Display *display, XErrorEvent *event) { return errors++; }

static void *send_requests(void *connection) {
    while (!is_done) xcb_no_operation(connection), xcb_flush(connection), usleep(50);
    return NULL;
}

int main(void) {
    alarm(60);
    XInitThreads();
    Display *display = XOpenDisplay(NULL);
    XSetErrorHandler(count_error);
    GLXFBConfig config = *glXChooseFBConfig(display, 0, (int[]){None}, (int[]){0});
    PFNGLXCREATECONTEXTATTRIBSARBPROC create = (void *)glXGetProcAddress((const GLubyte *)"glXCreateContextAttribsARB");
    pthread_t other;
    pthread_create(&other, NULL, send_requests, XGetXCBConnection(display));
    for (int at = 0; at < 5; at++) glXDestroyContext(display, create(display, config, NULL, True, (int[]){None}));
    const GLXContext refused = create(display, config, NULL, True, (int[]){GLX_CONTEXT_MAJOR_VERSION_ARB, 9, None});
    XSync(display, False);
    is_done = 1;
    pthread_join(other, NULL);
    printf("refused %d, errors %d\n", !refused, errors);
}
