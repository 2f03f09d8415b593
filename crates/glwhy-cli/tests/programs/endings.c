/* Makes one mistake 100 times, then ends in the way that its argument names. */
#include "example.h"
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t signals_caught;

static void count_signal(int number) {
    (void)number;
    signals_caught++;
}

static void make_mistakes(void) {
    for (int i = 0; i < 100; i++)
        glEnable(0x1234); // the mistake
}

static void count_signals(void) {
    signal(SIGINT, count_signal);
    signal(SIGTERM, count_signal);
    printf("%d\n", getpid());
    fflush(stdout);
    while (!signals_caught) usleep(1000);
    for (int i = 0; i < 300; i++) usleep(1000); /* time for a second one to arrive */
    printf("caught %d\n", signals_caught);
}

int main(int count, char **arguments) {
    const char *ending = count > 1 ? arguments[1] : "return";
#define IS(name) (strcmp(ending, name) == 0)
    if (IS("daemon") && fork()) return 0;
    start(CORE_33);
    make_mistakes();
    if (IS("segfault")) *(volatile int *)8 = 0;
    if (IS("abort")) abort();
    if (IS("kill")) raise(SIGKILL);
    if (IS("_exit")) _exit(7);
    if (IS("exec")) execl(arguments[0], arguments[0], "return", (char *)NULL);
    if (IS("fork")) {
        if (fork() == 0) make_mistakes(), _exit(0);
        wait(NULL);
    }
    if (IS("daemon")) usleep(300000), make_mistakes();
    if (IS("helper")) {
        pid_t helper = fork();
        if (helper == 0) close(1), close(2), execlp("sleep", "sleep", "60", (char *)NULL);
        printf("%d\n", helper);
    }
    if (IS("count-signals")) count_signals();
    if (IS("sleep")) printf("%d\n", getpid()), fflush(stdout), sleep(60);
    if (IS("frames")) for (;;) present();
    if (IS("crash-in-gl")) {
        buffer(GL_ARRAY_BUFFER, 16, NULL);
        glBufferData(GL_ARRAY_BUFFER, 4096, (const void *)8, GL_STATIC_DRAW); // the crash
    }
    return 0;
}
