/* A loader in a shared library (-DLIBRARY) keeps GL functions in variables of their own names. */
#ifdef LIBRARY
extern void *eglGetProcAddress(const char *);
void (*glHint)(unsigned, unsigned);

void hint(void) {
    glHint = eglGetProcAddress("glHint");
    glHint(1, 2); // mistake
}

int is_variable(void *address) { return address == &glHint; }
#else
#include "example.h"
#include <dlfcn.h>

void hint(void);
int is_variable(void *address);

int main(void) {
    start(CORE_33);
    hint();
    printf("variable %d\n", is_variable(dlsym(dlopen(NULL, RTLD_LAZY), "glHint")));
}
#endif
