/* Uses no GL, and looks symbols up in the ways that a careless dlsym hook breaks. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

static void show(const char *what, void *found) { printf("%s: %d, error %d\n", what, found != NULL, dlerror() != NULL); }

int main(void) {
    show("default glClear", dlsym(RTLD_DEFAULT, "glClear"));
    show("default eglMakeCurrent", dlsym(RTLD_DEFAULT, "eglMakeCurrent"));
    show("self glClear", dlsym(dlopen(NULL, RTLD_LAZY), "glClear"));
    show("default glob", dlsym(RTLD_DEFAULT, "glob"));
    show("next puts", dlsym(RTLD_NEXT, "puts"));
    show("libm glClear", dlsym(dlopen("libm.so.6", RTLD_LAZY), "glClear"));
    void *library = dlopen("libOpenGL.so.0", RTLD_LAZY);
    show("library glClear", dlsym(library, "glClear"));
    show("library glInvented", dlsym(library, "glInvented"));
}
