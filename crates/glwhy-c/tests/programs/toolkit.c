/* Calls each function of the toolkit, rightly and wrongly. */
#define GL_GLEXT_PROTOTYPES
#include "check.h"
#include <GL/glcorearb.h>

static glwhy_context *gl;

static struct {
    int count;
    glwhy_message last;
    char text[256];
} heard;

static void hear(const glwhy_message *message, void *user) {
    CHECK(user == &heard);
    heard.count++;
    heard.last = *message;
    snprintf(heard.text, sizeof heard.text, "%s", message->text);
}

static void capabilities(void) {
    const glwhy_capabilities *it = glwhy_get_capabilities(gl);
    CHECK(it->profile == GLWHY_PROFILE_CORE && it->major_version >= 3 && strstr(it->summary, it->renderer));
    CHECK(it->has_khr_debug && it->has_labels && !it->is_debug && it->max_label_length == 255);
    CHECK(glwhy_has_extension(gl, "GL_KHR_debug") && !glwhy_has_extension(gl, "GL_KHR") && !glwhy_has_extension(gl, NULL));
    glwhy_reset_status reset;
    OK(glwhy_get_reset_status(gl, &reset));
    CHECK(reset == GLWHY_RESET_NOT_WATCHED);
}

static void error_queue(void) {
    glwhy_errors before, inside;
    glwhy_region *region;
    glEnable(0x1234);
    OK(glwhy_check_begin(gl, &region));
    glLineWidth(-1);
    OK(glwhy_check_end(region, &before, &inside));
    CHECK(before.count == 1 && before.codes[0] == GL_INVALID_ENUM);
    CHECK(inside.count == 1 && inside.codes[0] == GL_INVALID_VALUE && inside.aftermath == GLWHY_AFTERMATH_CALL_IGNORED);
    CHECK(!strcmp(glwhy_error_name(GL_INVALID_VALUE), "GL_INVALID_VALUE") && !strcmp(glwhy_error_name(0), "GL_NO_ERROR"));
    CHECK(strstr(glwhy_error_meaning(GL_INVALID_VALUE), "range") && strstr(glwhy_error_first_check(GL_STACK_UNDERFLOW), "pop"));
    CHECK(glwhy_error_aftermath(GL_OUT_OF_MEMORY) == GLWHY_AFTERMATH_STATE_UNDEFINED);
}

static void debug_output(void) {
    const glwhy_message own = {GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, 7, GL_DEBUG_SEVERITY_LOW, "hello"};
    glwhy_filter_rule rules[] = {{0}, {GL_DEBUG_SOURCE_APPLICATION, GL_DONT_CARE, 0, 7, true, true}};
    glwhy_filter filter = {rules, 2, true, false};
    glwhy_listener *listener;
    glwhy_queue *queue;
    CHECK(glwhy_listen(gl, 9, NULL, hear, &heard, &listener) == GLWHY_INVALID_ARGUMENT && !listener);
    OK(glwhy_listen(gl, GLWHY_DELIVERY_SYNCHRONOUS, &filter, hear, &heard, &listener));
    CHECK(glwhy_queue_messages(gl, GLWHY_DELIVERY_LOG, NULL, 1, &queue) == GLWHY_ALREADY_LISTENING);
    OK(glwhy_marker(gl, "muted"));
    OK(glwhy_insert_message(gl, &own));
    CHECK(heard.count == 1 && heard.last.id == 7 && !strcmp(heard.text, "hello"));
    glEnable(0x1234);
    CHECK(heard.count == 2 && !strcmp(glwhy_message_field_name(heard.last.type), "error"));
    rules[0].type = GL_DEBUG_TYPE_ERROR;
    CHECK(glwhy_listener_set_filter(listener, &filter) == GLWHY_HIDES_ERRORS);
    OK(glwhy_listener_poll(listener, NULL));
    glwhy_listener_free(listener);
    glEnable(0x1234);
    CHECK(heard.count == 2);

    uint64_t dropped;
    bool log_was_full;
    filter.allow_hiding_errors = true;
    OK(glwhy_queue_messages(gl, GLWHY_DELIVERY_LOG, NULL, 1, &queue));
    OK(glwhy_queue_set_filter(queue, &filter));
    glEnable(0x1234);
    for (int i = 0; i < 3; i++) OK(glwhy_insert_message(gl, &own));
    OK(glwhy_queue_drain(queue, hear, &heard, &dropped, &log_was_full));
    CHECK(heard.count == 3 && dropped == 2 && !log_was_full && !strcmp(heard.text, "hello"));
    glwhy_queue_free(queue);
    OK(glwhy_drain_errors(gl, NULL));
}

static void labels_and_groups(void) {
    const glwhy_object_kind kinds[][2] = {
        {GLWHY_OBJECT_BUFFER, GL_BUFFER},       {GLWHY_OBJECT_FRAMEBUFFER, GL_FRAMEBUFFER},
        {GLWHY_OBJECT_PROGRAM, GL_PROGRAM},     {GLWHY_OBJECT_PIPELINE, GL_PROGRAM_PIPELINE},
        {GLWHY_OBJECT_QUERY, GL_QUERY},         {GLWHY_OBJECT_RENDERBUFFER, GL_RENDERBUFFER},
        {GLWHY_OBJECT_SAMPLER, GL_SAMPLER},     {GLWHY_OBJECT_TRANSFORM_FEEDBACK, GL_TRANSFORM_FEEDBACK},
        {GLWHY_OBJECT_SHADER, GL_SHADER},       {GLWHY_OBJECT_VERTEX_ARRAY, GL_VERTEX_ARRAY},
        {GLWHY_OBJECT_TEXTURE, GL_TEXTURE}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        CHECK(kinds[i][0] == kinds[i][1] && glwhy_set_label(gl, kinds[i][0], 99, "") == GLWHY_NO_SUCH_OBJECT);
    GLuint texture;
    char *label;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    OK(glwhy_set_label(gl, GLWHY_OBJECT_TEXTURE, texture, "grass"));
    CHECK(glwhy_set_label(gl, GL_TEXTURE_2D, texture, "grass") == GLWHY_INVALID_ARGUMENT);
    CHECK(glwhy_set_label(gl, GL_TEXTURE, texture, "caf\xE9") == GLWHY_INVALID_ARGUMENT && strstr(glwhy_last_error(), "UTF-8"));
    OK(glwhy_get_label(gl, GLWHY_OBJECT_TEXTURE, texture, &label));
    CHECK(!strcmp(label, "grass"));
    glwhy_text_free(label);

    glwhy_group *groups[70];
    GLint depth;
    for (int i = 0; i < 70; i++) CHECK(glwhy_group_begin(gl, "deep", &groups[i]) == (i < 63 ? GLWHY_OK : GLWHY_TOO_DEEP));
    for (int i = 69; i > 0; i--) glwhy_group_end(groups[i]);
    glGetIntegerv(GL_DEBUG_GROUP_STACK_DEPTH, &depth);
    CHECK(depth == 2);
    glwhy_group_end(groups[0]);
}

static void shaders(void) {
    const char *broken[] = {"#version 330 core\n", "void main() { gl_Position = missing; }NOT SENT"};
    const char *good = "#version 330 core\nvoid main() { gl_Position = vec4(0); }";
    const GLint lengths[] = {-1, 38};
    const GLuint shader = glCreateShader(GL_VERTEX_SHADER), program = glCreateProgram();
    glwhy_findings *findings;
    const unsigned line = __LINE__ + 1;
    CHECK(glwhy_compile(gl, shader, 2, broken, lengths, &findings) == GLWHY_SHADER_FAILED);
    CHECK(strstr(glwhy_last_error(), "2 | void main() { gl_Position = missing; }\n"));
    const glwhy_finding *finding = glwhy_findings_get(findings, 0);
    CHECK(glwhy_findings_count(findings) == 1 && !glwhy_findings_get(findings, 1) && !glwhy_findings_are_clean(findings));
    CHECK(finding->severity == GLWHY_SEVERITY_ERROR && finding->line == line && strstr(finding->file, "toolkit.c"));
    glwhy_findings_free(findings);

    char ours[200], drivers[200], *whole;
    GLsizei length, drivers_length;
    for (GLsizei size = 0; size <= 200; size++) {
        memset(ours, '?', 200), memset(drivers, '?', 200);
        OK(glwhy_read_info_log(gl, GLWHY_OBJECT_SHADER, shader, size, &length, ours));
        glGetShaderInfoLog(shader, size, &drivers_length, drivers);
        CHECK(length == drivers_length && !memcmp(ours, drivers, 200));
    }
    OK(glwhy_get_info_log(gl, GLWHY_OBJECT_SHADER, shader, &whole));
    CHECK(!strcmp(whole, drivers));
    glwhy_text_free(whole);
    OK(glwhy_read_info_log(gl, GLWHY_OBJECT_SHADER, shader, 0, NULL, NULL));
    CHECK(glwhy_read_info_log(gl, GLWHY_OBJECT_SHADER, shader, -1, &length, ours) == GLWHY_NEGATIVE_SIZE);
    CHECK(glwhy_read_info_log(gl, GLWHY_OBJECT_SHADER, program, 9, &length, ours) == GLWHY_WRONG_KIND);
    CHECK(glwhy_read_info_log(gl, GLWHY_OBJECT_SHADER, 99, 9, &length, ours) == GLWHY_NO_SUCH_OBJECT);
    CHECK(length == drivers_length && !memcmp(ours, drivers, 200));

    bool compiled = true, linked = false, valid = false;
    OK(glwhy_get_compile_status(gl, shader, &compiled));
    CHECK(!compiled && glwhy_compile(gl, shader, 1, NULL, NULL, NULL) == GLWHY_INVALID_ARGUMENT);
    OK(glwhy_compile(gl, shader, 1, &good, NULL, NULL));
    glAttachShader(program, shader);
    OK(glwhy_link(gl, program, &findings));
    CHECK(glwhy_findings_are_clean(findings));
    glwhy_findings_free(findings);
    OK(glwhy_get_link_status(gl, program, &linked));
    OK(glwhy_validate(gl, GLWHY_OBJECT_PROGRAM, program, &valid));
    CHECK(linked && valid);
}

int main(void) {
    CHECK(glwhy_context_load(eglGetProcAddress, &gl) == GLWHY_NO_CONTEXT && !gl);
    CHECK(glwhy_context_load(NULL, &gl) == GLWHY_INVALID_ARGUMENT && glwhy_drain_errors(NULL, NULL) == GLWHY_INVALID_ARGUMENT);
    open_context();
    OK(glwhy_context_load(eglGetProcAddress, &gl));
    capabilities();
    error_queue();
    debug_output();
    labels_and_groups();
    shaders();
    CHECK(glGetError() == GL_NO_ERROR);

    /* In the worst order: the display goes first, then the toolkit, then its listener. */
    glwhy_listener *listener;
    OK(glwhy_listen(gl, GLWHY_DELIVERY_ASYNCHRONOUS, NULL, hear, &heard, &listener));
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
    CHECK(glwhy_drain_errors(gl, NULL) == GLWHY_NO_CONTEXT);
    glwhy_context_free(gl);
    glwhy_listener_free(listener);
    puts("done");
}
