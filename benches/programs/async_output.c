/* The workload of calls.c, with glwhy's asynchronous debug output on and its queue drained once a frame.
 *
 *   gcc -O2 -g async_output.c -o async_output $(pkg-config --cflags --libs glwhy) -lEGL -lOpenGL
 *   ./async_output plain [frames]
 *
 * It prints what calls.c prints, and fails if a message was an error or was dropped.
 */
#include "case.h"
#include <glwhy.h>

static glwhy_context *toolkit;
static glwhy_queue *queue;

static void need(int condition, const char *why) {
    if (!condition) fprintf(stderr, "async_output: %s\n", why), exit(1);
}

static void start_listening(enum api api) {
    const glwhy_filter filter = {NULL, 0, true, false};
    start(api);
    const int failed = glwhy_context_load(eglGetProcAddress, &toolkit) ||
                       glwhy_queue_messages(toolkit, GLWHY_DELIVERY_ASYNCHRONOUS, &filter, 1024, &queue);
    need(!failed, glwhy_last_error());
}

static void judge(const glwhy_message *message, void *user) {
    (void)user;
    need(message->type != GL_DEBUG_TYPE_ERROR, message->text);
}

static void present_and_drain(void) {
    uint64_t dropped = 0;
    present();
    need(!glwhy_queue_drain(queue, judge, NULL, &dropped, NULL) && !dropped, "messages were lost");
}

#define start start_listening
#define present present_and_drain
#include "calls.c"
