/* Another preloaded library, as an overlay or a tracer would be. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

void glEnable(unsigned capability) {
    printf("overlay saw glEnable(0x%x)\n", capability);
    ((void (*)(unsigned))dlsym(RTLD_NEXT, "glEnable"))(capability);
}
