/* Runs its arguments in turn: a name that ends in .so is loaded, drawn with and unloaded, and anything else is a command. */
#include "example.h"
#include <dlfcn.h>

int main(int count, char **arguments) {
    start(CORE_33);
    glFlush();
    for (int i = 1; i < count; i++) {
        if (strcmp(strrchr(arguments[i], '\0') - 3, ".so") != 0 || strchr(arguments[i], ' ')) {
            if (system(arguments[i])) return 90;
            continue;
        }
        void *library = dlopen(arguments[i], RTLD_NOW);
        ((void (*)(void))dlsym(library, "draw"))();
        dlclose(library);
    }
}
