/* A GL library that says its name (-DNAME=...), a plug-in that links one (-DPLUG_IN), or a program that runs plug-ins. */
#include <dlfcn.h>
#include <stdio.h>

void glFlush(void);
void glXSwapBuffers(void *display, long drawable);

#if defined NAME
void glFlush(void) { printf("%s flush\n", NAME); }
void glXSwapBuffers(void *display, long drawable) { printf("%s swap\n", NAME); }
#elif defined PLUG_IN
void draw(void) {
    glFlush();
    glXSwapBuffers(NULL, 0);
    ((void (*)(void))dlsym(NULL, "glFlush"))();
}
#else
int main(int count, char **arguments) {
    for (int i = 1; i < count; i++) ((void (*)(void))dlsym(dlopen(arguments[i], RTLD_LAZY), "draw"))();
}
#endif
