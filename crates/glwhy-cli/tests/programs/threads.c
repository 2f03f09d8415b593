/* Contexts that are shared, moved between threads, and destroyed and made again. */
#include "example.h"

enum { WORKERS = 8, ROUNDS = 200 };

static void *work(void *unused) {
    eglBindAPI(EGL_OPENGL_API);
    EGLContext own = new_context(CORE_33, context);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, own);
    for (int round = 0; round < ROUNDS; round++) {
        GLuint texture = texture_2d(2, 2);
        glEnable(0x1234); // in each worker
        glDeleteTextures(1, &texture);
    }
    const uintptr_t error = glGetError();
    eglDestroyContext(display, own);
    eglReleaseThread();
    return (void *)error;
}

static void *borrow(void *unused) {
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(display, surface, surface, context);
    printf("moved 0x%x\n", glGetError());
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    return NULL;
}

int main(void) {
    start(CORE_33);
    pthread_t threads[WORKERS];
    for (int i = 0; i < WORKERS; i++) pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < WORKERS; i++) {
        void *error;
        pthread_join(threads[i], &error);
        printf("worker %p\n", error);
    }

    glLineWidth(-1.0f); // before the move
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    pthread_create(threads, NULL, borrow, NULL);
    pthread_join(threads[0], NULL);

    for (int round = 0; round < 20; round++) {
        eglDestroyContext(display, context);
        context = new_context(CORE_33, EGL_NO_CONTEXT);
        eglMakeCurrent(display, surface, surface, context);
        printf("new 0x%x\n", glGetError());
        glPointSize(-1.0f); // left unread
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    return finish();
}
