/* One mistake, made in a function that is always inlined. */
#include "example.h"

static inline __attribute__((always_inline)) void set_up(void) {
    glEnable(0x1234); // the mistake
    glFlush();
}

int main(void) {
    start(CORE_33);
    set_up(); // the caller
    return 0;
}
