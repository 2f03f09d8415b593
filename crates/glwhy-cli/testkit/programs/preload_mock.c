/* Answers the library as the command's preload library does in a process that has made no mistake. */
#include "common.h"

EXPORT void glwhy_preload_seen(void (*receive)(void *, const char *, size_t), void *user) {
    const char *seen = "{\"events\": [], \"counts\": {}}";
    puts("the command was asked");
    fflush(stdout);
    receive(user, seen, strlen(seen));
}
