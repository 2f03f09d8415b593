/* A loader thread holds Xlib's display lock while it makes GL calls in a shared context, and the main thread draws.
 *
 *   sleeps    the loader makes its calls after a while
 *   waits     the loader makes them once the main thread's draw has returned
 */
#include "example.h"
#include <GL/glx.h>
#include <semaphore.h>
#include <unistd.h>

static Display *server;
static Window windows[2];
static GLXContext contexts[2];
static sem_t may_lock, has_locked, has_drawn;

static void *load(void *how) {
    glXMakeCurrent(server, windows[1], contexts[1]);
    for (int at = 0; at < FRAMES; at++) {
        sem_wait(&may_lock);
        XLockDisplay(server);
        sem_post(&has_locked);
        if (!strcmp(how, "waits")) sem_wait(&has_drawn);
        else usleep(200 * 1000);
        glDeleteTextures(1, (GLuint[]){texture_2d(4, 4)});
        glEnable(0x1234); // in the loader
        XUnlockDisplay(server);
    }
    glXMakeCurrent(server, None, NULL);
    return NULL;
}

int main(int argc, char **argv) {
    alarm(20);
    XInitThreads();
    server = XOpenDisplay(NULL);
    XVisualInfo *visual = glXChooseVisual(server, DefaultScreen(server), (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None});
    const Window root = DefaultRootWindow(server);
    XSetWindowAttributes attributes = {.colormap = XCreateColormap(server, root, visual->visual, AllocNone)};
    for (int at = 0; at < 2; at++) {
        windows[at] = XCreateWindow(server, root, 0, 0, SIZE, SIZE, 0, visual->depth, InputOutput, visual->visual,
                                    CWColormap | CWBorderPixel, &attributes);
        contexts[at] = glXCreateContext(server, visual, contexts[0], True);
    }
    XMapWindow(server, windows[0]);
    glXMakeCurrent(server, windows[0], contexts[0]);
    use_plain();

    pthread_t loader;
    sem_init(&may_lock, 0, 0), sem_init(&has_locked, 0, 0), sem_init(&has_drawn, 0, 0);
    pthread_create(&loader, NULL, load, argv[1]);
    for (int at = 0; at < FRAMES; at++) {
        glClear(GL_COLOR_BUFFER_BIT); /* The driver asks the server for the window's size here, and not in the draw. */
        triangle();
        sem_post(&may_lock), sem_wait(&has_locked);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        sem_post(&has_drawn);
        print_centre();
        glXSwapBuffers(server, windows[0]);
    }
    pthread_join(loader, NULL);
    glXMakeCurrent(server, None, NULL);
    return XCloseDisplay(server);
}
