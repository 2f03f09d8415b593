/* Makes one mistake 100 times, and ends in the way that its argument names. */
#include "wgl.h"

int main(int argc, char **argv) {
    if (MODE("late"))
        Sleep(1500);
    HDC device = open_window();
    start_plain(device);
    if (MODE("pause")) {
        glFlush();
        fclose(fopen("ready", "w"));
        Sleep(1000);
    }
    for (int time = 0; time < 100; time++)
        glEnable(1); // mistake
    printf("started");

    if (MODE("crash")) {
        SetErrorMode(SEM_NOGPFAULTERRORBOX);
        *(volatile int *)16 = 0;
    } else if (MODE("terminate")) {
        TerminateProcess(GetCurrentProcess(), 7);
    } else if (MODE("idle")) {
        fclose(fopen("ready", "w"));
        Sleep(60000);
        return 3;
    } else if (MODE("frames")) {
        glClearColor(0, 0.5f, 0, 1);
        for (int frame = 0; frame < 6000; frame++) {
            glClear(GL_COLOR_BUFFER_BIT);
            SwapBuffers(device);
            Sleep(10);
        }
        return 3;
    }
    return MODE("fail") ? 5 : 0;
}
