/* Prints all that a program can learn of errors and debug output. */
#include "example.h"

static void APIENTRY heard(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const GLchar *text,
                           const void *user) {
    printf("%s heard %x %x %x %.*s\n", (const char *)user, source, type, severity, length, text);
}

static void show_state(const char *when) {
    GLint flags, logged, next, depth;
    GLboolean on;
    GLfloat synchronous;
    void *function, *user;
    glGetIntegerv(GL_CONTEXT_FLAGS, &flags);
    glGetIntegerv(GL_DEBUG_LOGGED_MESSAGES, &logged);
    glGetIntegerv(GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH, &next);
    glGetIntegerv(GL_DEBUG_GROUP_STACK_DEPTH, &depth);
    glGetBooleanv(GL_DEBUG_OUTPUT, &on);
    glGetFloatv(GL_DEBUG_OUTPUT_SYNCHRONOUS, &synchronous);
    glGetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &function);
    glGetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &user);
    printf("%s: flags %x, logged %d, next %d, depth %d, on %d %d, synchronous %g, callback %d %d, user %s\n", when, flags,
           logged, next, depth, on, glIsEnabled(GL_DEBUG_OUTPUT), synchronous, !!function, function == (void *)heard,
           user ? (char *)user : "none");
}

static void show_log(GLsizei room) {
    char text[4096] = "";
    GLenum types[3] = {0};
    GLsizei lengths[3] = {0};
    const GLuint count = glGetDebugMessageLog(3, room, NULL, types, NULL, NULL, lengths, text);
    printf("log %u: %x %d %d %s\n", count, types[0], lengths[0], lengths[1], text);
}

static void show_errors(void) {
    const GLenum first = glGetError(), second = glGetError();
    printf("errors %x %x\n", first, second);
}

int main(void) {
    start(CORE_45);
    show_state("at first");
    glEnable(0x1111); // while output is off
    glLineWidth(-1.0f);
    show_errors();
    show_state("after errors");

    glEnable(GL_DEBUG_OUTPUT);
    for (int i = 0; i < 12; i++) glEnable(0x2222); // into the log
    show_state("with a full log");
    show_log(4);
    show_log(4096);
    show_errors();

    glDebugMessageCallback(heard, "first");
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 1, -1, "shadows");
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_ERROR, 2, GL_DEBUG_SEVERITY_HIGH, -1, "my own");
    glEnable(0x3333); // into the callback
    show_state("with a callback");
    glDisable(GL_DEBUG_OUTPUT);
    glEnable(0x4444); // after switching off
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_FALSE);
    glEnable(0x5555); // behind a filter
    glPopDebugGroup();
    show_errors();

    triangle();
    use_plain();
    EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    glDebugMessageCallback(NULL, NULL);
    EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    show_state("at last");
    show_errors();
    return finish();
}
