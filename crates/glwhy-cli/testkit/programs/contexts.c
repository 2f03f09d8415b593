/* WGL's ways to share, switch and present. */
#include "wgl.h"

static HDC device;
static const char bytes[32] = {0};

/* Only a layer that knows the two contexts share can say where the buffer got its size. */
static void overrun_shared_buffer(HGLRC other) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 16, bytes, GL_STATIC_DRAW); // allocation
    glFinish();
    REQUIRE(wglMakeContextCurrentARB(device, device, other));
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferSubData(GL_ARRAY_BUFFER, 0, 32, bytes); // overrun
}

static DWORD WINAPI work(void *unused) {
    HDC own = open_window();
    HGLRC context = wglCreateContext(own);
    REQUIRE(wglMakeCurrent(own, context));
    for (int time = 0; time < 50; time++)
        glEnable(1); // thread
    REQUIRE(wglMakeCurrent(NULL, NULL) && wglDeleteContext(context));
    return 0;
}

static void run_threads(void) {
    HANDLE threads[4];
    for (int at = 0; at < 4; at++)
        threads[at] = CreateThread(NULL, 0, work, NULL, 0, NULL);
    WaitForMultipleObjects(4, threads, TRUE, INFINITE);
}

static DWORD WINAPI try_to_delete(void *context) {
    return wglDeleteContext(context);
}

/* WGL refuses to delete a context that is current on another thread. */
static void survive_deletion(void) {
    HGLRC core = make_core(device, NULL);
    REQUIRE(wglMakeCurrent(device, core));
    HANDLE thread = CreateThread(NULL, 0, try_to_delete, core, 0, NULL);
    WaitForSingleObject(thread, INFINITE);
    REQUIRE(wglMakeCurrent(NULL, NULL) && wglMakeCurrent(device, core));
    GLint flags = -1;
    glGetIntegerv(0x821E, &flags);
    printf("flags %x\n", flags);
}

/* Each way has its own number of frames, so that the sum tells which was miscounted. */
static void present(void) {
    BOOL (*wgl_swap)(HDC) = (void *)GetProcAddress(GetModuleHandleA("opengl32.dll"), "wglSwapBuffers");
    glClearColor(0, 0.5f, 0, 1);
    for (int frame = 0; frame < 1 + 4 + 16; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        REQUIRE(frame < 1 ? SwapBuffers(device) : frame < 5 ? wgl_swap(device) : wglSwapLayerBuffers(device, WGL_SWAP_MAIN_PLANE));
    }
}

/* As a loader does, it leaves null what the version does not promise. */
static void call_newer_function(void) {
    void (*glCreateBuffers)(GLsizei, GLuint *) = NULL;
    GLuint buffer = 0;
    REQUIRE(wglMakeCurrent(device, make_core(device, NULL)));
    if (strcmp((const char *)glGetString(GL_VERSION), "4.5") >= 0) *(PROC *)&glCreateBuffers = wglGetProcAddress("glCreateBuffers");
    glCreateBuffers(1, &buffer); // newer
    printf("buffer %u\n", buffer);
}

/* The system fills these display lists with GL calls of its own. */
static void write_text(void) {
    SelectObject(device, GetStockObject(SYSTEM_FONT));
    GLuint narrow = glGenLists(128), wide = glGenLists(128);
    REQUIRE(wglUseFontBitmapsA(device, 0, 128, narrow) && wglUseFontBitmapsW(device, 0, 128, wide));
    for (int frame = 0; frame < 10; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glRasterPos2f(-0.5f, 0);
        glListBase(narrow);
        glCallLists(2, GL_UNSIGNED_BYTE, "Hi");
        glCallList(wide + '!');
        SwapBuffers(device);
    }
}

int main(int argc, char **argv) {
    device = open_window();
    HGLRC first = start_plain(device);
    if (MODE("share-lists")) {
        HGLRC second = wglCreateContext(device);
        REQUIRE(wglShareLists(first, second));
        overrun_shared_buffer(second);
    } else if (MODE("share-attribs")) {
        HGLRC core = make_core(device, NULL), second = make_core(device, core);
        REQUIRE(wglMakeCurrent(device, core));
        overrun_shared_buffer(second);
    } else if (MODE("threads")) {
        run_threads();
    } else if (MODE("refused-deletion")) {
        survive_deletion();
    } else if (MODE("newer-function")) {
        call_newer_function();
    } else if (MODE("present")) {
        present();
    } else {
        REQUIRE(MODE("font"));
        write_text();
    }
    printf("error %x\n", glGetError());
    return 0;
}
