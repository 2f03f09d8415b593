/* Makes a mistake and an invisible draw with little stack left, on a thread or on a fiber. */
#include "wgl.h"

#define RESERVED (256 << 10)
#define LEFT (96 << 10)

static HDC device;
static HGLRC context;
static void *main_fiber;

static void draw(void) {
    glEnable(1); // mistake
    for (int frame = 0; frame < 10; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_TRIANGLES, 0, 3); // draw
        SwapBuffers(device);
    }
}

/* Wine gives every stack at least a megabyte, whatever is asked for. */
static int descend(void) {
    volatile char filler[2048] = {0};
    MEMORY_BASIC_INFORMATION stack;
    VirtualQuery((void *)filler, &stack, sizeof stack);
    if ((char *)filler - (char *)stack.AllocationBase > LEFT)
        return descend() + filler[0];
    draw();
    return 0;
}

static DWORD WINAPI on_thread(void *unused) {
    REQUIRE(wglMakeCurrent(device, context));
    descend();
    return !wglMakeCurrent(NULL, NULL);
}

static void WINAPI on_fiber(void *unused) {
    descend();
    SwitchToFiber(main_fiber);
}

int main(int argc, char **argv) {
    device = open_window();
    context = start_core(device);
    set_up_triangle(ORANGE);
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT);
    if (MODE("fiber")) {
        main_fiber = ConvertThreadToFiber(NULL);
        SwitchToFiber(CreateFiberEx(0, RESERVED, 0, on_fiber, NULL));
    } else {
        REQUIRE(wglMakeCurrent(NULL, NULL));
        WaitForSingleObject(CreateThread(NULL, RESERVED, on_thread, NULL, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL), INFINITE);
        REQUIRE(wglMakeCurrent(device, context));
    }
    glDepthFunc(2); // afterwards
    puts("done");
    return 0;
}
