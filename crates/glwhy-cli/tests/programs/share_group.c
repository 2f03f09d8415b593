/* Threads of one share group at awkward times.
 *
 *   fork calls|destroys|exits    what each child does that is forked while another thread makes GL calls
 *   destructors                  threads make GL calls while they end
 */
#include "example.h"
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FORKS = 40, THREADS = 10 };

/* What C++ registers the destructor of a thread_local with. */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *module);
extern void *__dso_handle;

static atomic_int rounds, is_over;
static pthread_key_t key;

static void make_current(EGLContext own) {
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, own);
}

/* These calls take none of the driver's shared locks, so a child can go on without this thread. */
static void *keep_busy(void *own) {
    make_current(own);
    for (; !is_over; rounds++) {
        glDeleteVertexArrays(1, (GLuint[]){vertex_array()});
        glEnable(0x1234 + rounds % 2);
    }
    make_current(EGL_NO_CONTEXT);
    return NULL;
}

static void in_child(const char *deed) {
    alarm(10);
    if (!strcmp(deed, "exits")) exit(0);
    if (!strcmp(deed, "destroys")) make_current(EGL_NO_CONTEXT), _exit(!eglDestroyContext(display, context));
    buffer(GL_ARRAY_BUFFER, 4, "abc");
    glLineWidth(-1); // in each child
    _exit(glGetError() != GL_INVALID_VALUE);
}

static void fork_beside_busy_thread(const char *deed) {
    pthread_t thread;
    int status = 0, count = 0;
    pthread_create(&thread, NULL, keep_busy, new_context(CORE_33, context));
    for (; count < FORKS && !status; count++) {
        for (const int seen = rounds; rounds < seen + 2;) usleep(100);
        const pid_t child = fork();
        if (!child) in_child(deed);
        waitpid(child, &status, 0);
    }
    is_over = 1;
    pthread_join(thread, NULL);
    printf("%d children, the last with status %d\n", count, status);
}

static void destroy_local(void *unused) {
    glDeleteBuffers(1, (GLuint[]){buffer(GL_ARRAY_BUFFER, 4, "abc")});
    glEnable(0x1234); // in a thread_local's destructor
    printf("error 0x%x\n", glGetError());
}

static void destroy_key(void *own) {
    if (!eglGetCurrentContext()) make_current(own);
    glLineWidth(-1); // in a key's destructor
    printf("error 0x%x\n", glGetError());
    make_current(EGL_NO_CONTEXT);
}

/* A destructor that is registered before the first GL call runs after any that the call registers. */
static void *work_and_end(void *own) {
    pthread_setspecific(key, own);
    __cxa_thread_atexit_impl(destroy_local, NULL, &__dso_handle);
    make_current(own);
    glFlush();
    return NULL;
}

static void *only_end(void *own) { return pthread_setspecific(key, own), NULL; }

int main(int argc, char **argv) {
    alarm(60);
    start(CORE_33);
    if (!strcmp(argv[1], "fork")) {
        fork_beside_busy_thread(argv[2]);
    } else {
        EGLContext shared = new_context(CORE_33, context);
        pthread_key_create(&key, destroy_key);
        for (int at = 0; at < THREADS; at++) {
            pthread_t thread;
            pthread_create(&thread, NULL, at % 2 ? only_end : work_and_end, shared);
            pthread_join(thread, NULL);
        }
        make_current(shared);
    }
    glCullFace(0x1234); // at the end
    printf("error 0x%x\n", glGetError());
    return finish();
}
