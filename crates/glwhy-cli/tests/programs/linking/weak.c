/* Asks through weak symbols which GL is there, and tries to load the library named by the argument. */
#include <dlfcn.h>
#include <stdio.h>

__attribute__((weak)) void glClear(unsigned), glBegin(unsigned), eglMakeCurrent(void), glXSwapBuffers(void);

int main(int count, char **arguments) {
    printf("weak %d %d %d %d\n", !!glClear, !!glBegin, !!eglMakeCurrent, !!glXSwapBuffers);
    printf("loads %d\n", dlopen(arguments[count - 1], RTLD_NOW) != NULL);
}
