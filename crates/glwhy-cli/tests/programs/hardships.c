/* hardships HARDSHIP WHEN: makes one mistake five times, after taking something away from itself. WHEN is "early", before
   the first GL call, "late", after it, or "child", after it and in a forked child. */
#define _GNU_SOURCE
#include "example.h"
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void limit(int resource, rlim_t value) {
    if (setrlimit(resource, &(struct rlimit){value, value})) exit(90);
}

static void suffer(const char *hardship) {
#define IS(name) (strcmp(hardship, name) == 0)
    if (IS("descriptors")) {
        limit(RLIMIT_NOFILE, 64);
        while (open("/dev/null", O_RDONLY) >= 0) {}
    }
    if (IS("file-size")) limit(RLIMIT_FSIZE, 0);
    if (IS("emptied") && system("rm -rf tmp/*")) exit(91);
    if (IS("filled")) system("cat /dev/zero > tmp/filler 2>/dev/null");
    if (IS("environment")) unsetenv("GLWHY_RUN_FOLDER"), unsetenv("GLWHY_RUN_MEMORY");
    if (IS("privileges") && (setgid(65534) || setuid(65534))) exit(92);
}

int main(int count, char **arguments) {
    const char *hardship = arguments[1], *when = arguments[2];
    if (strcmp(when, "early") == 0) suffer(hardship);
    start(CORE_33);
    glFlush();
    if (strcmp(when, "early") != 0) suffer(hardship);
    if (strcmp(when, "child") == 0 && fork()) return wait(NULL) < 0;
    for (int i = 0; i < 5; i++) glEnable(0x1234); // the mistake
    _exit(0);
}
