/* glwhy tells the author of an OpenGL program what is wrong, at which line, and why.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * This header needs no GL header and declares no GL name, so it fits beside any loader's.
 *
 * These rules hold for every function:
 * - A pointer is NULL or valid. A NULL that is needed gives GLWHY_INVALID_ARGUMENT, and freeing NULL does nothing.
 * - An output pointer may be NULL, unless it receives something that must be freed.
 * - On failure, glwhy_last_error() says why. An output that must be freed is set to NULL; others stay untouched.
 * - A function that takes a glwhy_context, or something made from one, answers GLWHY_NO_CONTEXT unless that context
 *   is current on the calling thread. Do not call one between glBegin and glEnd.
 * - Arguments are checked before the driver sees them, so a refusal raises no GL error.
 * - Text is UTF-8 and ends in a NUL. A callback must return: no exception, no longjmp.
 * - Later versions may add values to enums, and fields to the end of the structs that the library allocates.
 */

#ifndef GLWHY_H
#define GLWHY_H

/* Generated from the sources of the glwhy-c crate. Do not edit. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * The most codes in a glwhy_errors.
 */
#define GLWHY_MAX_ERRORS 16

/**
 * The result of a request. What glGetError returns is a plain `uint32_t` instead.
 */
typedef enum {
    /**
     * Done.
     */
    GLWHY_OK = 0,
    /**
     * The loader gave no glGetString.
     */
    GLWHY_NO_FUNCTIONS = 1,
    /**
     * No context, or another one, is current on this thread.
     */
    GLWHY_NO_CONTEXT = 2,
    /**
     * GL_VERSION holds no version number.
     */
    GLWHY_UNKNOWN_VERSION = 3,
    /**
     * The error queue or the reset status has told of a reset.
     */
    GLWHY_CONTEXT_LOST = 4,
    /**
     * The context lacks the feature that the request needs.
     */
    GLWHY_UNSUPPORTED = 5,
    /**
     * The name is no object of this kind.
     */
    GLWHY_NO_SUCH_OBJECT = 6,
    /**
     * A shader was given in place of a program, or the other way round.
     */
    GLWHY_WRONG_KIND = 7,
    /**
     * A size or a count is negative.
     */
    GLWHY_NEGATIVE_SIZE = 8,
    /**
     * A text is longer than the context takes.
     */
    GLWHY_TOO_LONG = 9,
    /**
     * No more debug groups can be opened.
     */
    GLWHY_TOO_DEEP = 10,
    /**
     * A filter mutes errors without `allow_hiding_errors`.
     */
    GLWHY_HIDES_ERRORS = 11,
    /**
     * The context already has a listener or a queue.
     */
    GLWHY_ALREADY_LISTENING = 12,
    /**
     * An argument that no context would take.
     */
    GLWHY_INVALID_ARGUMENT = 13,
    /**
     * A shader does not compile, or a program does not link.
     */
    GLWHY_SHADER_FAILED = 14,
    /**
     * A fault in glwhy itself.
     */
    GLWHY_INTERNAL_ERROR = 15,
    /**
     * The driver does not tell which debug callback the context has, as Wine does once any has been set.
     */
    GLWHY_HIDDEN_CALLBACK = 16,
} glwhy_status;

/**
 * The kind of GL that a context has.
 */
typedef enum {
    /**
     * Desktop OpenGL with the fixed-function pipeline.
     */
    GLWHY_PROFILE_COMPATIBILITY = 0,
    /**
     * Desktop OpenGL without it: a core profile, or a forward-compatible context.
     */
    GLWHY_PROFILE_CORE = 1,
    /**
     * OpenGL ES.
     */
    GLWHY_PROFILE_ES = 2,
} glwhy_profile;

/**
 * What an error leaves behind, from the mildest to the worst.
 */
typedef enum {
    /**
     * There was no error.
     */
    GLWHY_AFTERMATH_NONE = 0,
    /**
     * The call was ignored and changed nothing.
     */
    GLWHY_AFTERMATH_CALL_IGNORED = 1,
    /**
     * All GL state is undefined.
     */
    GLWHY_AFTERMATH_STATE_UNDEFINED = 2,
    /**
     * The context and everything shared with it must be made again.
     */
    GLWHY_AFTERMATH_CONTEXT_LOST = 3,
} glwhy_aftermath;

/**
 * The answer of glwhy_get_reset_status.
 */
typedef enum {
    /**
     * There was no reset.
     */
    GLWHY_RESET_NONE = 0,
    /**
     * The context was created without reset notification, so the driver would not tell of one.
     */
    GLWHY_RESET_NOT_WATCHED = 1,
    /**
     * A reset that this context caused is under way.
     */
    GLWHY_RESET_GUILTY = 2,
    /**
     * A reset that something else caused is under way.
     */
    GLWHY_RESET_INNOCENT = 3,
    /**
     * A reset of unknown cause is under way.
     */
    GLWHY_RESET_UNKNOWN = 4,
    /**
     * The reset is over. Now make this context again, with all that share objects with it.
     */
    GLWHY_RESET_FINISHED = 5,
    /**
     * The driver gave a value that no specification lists. It is not taken for a reset.
     */
    GLWHY_RESET_OTHER = 6,
} glwhy_reset_status;

/**
 * How sure it is that a finding is a mistake.
 */
typedef enum {
    /**
     * Legal and perhaps meant.
     */
    GLWHY_SEVERITY_NOTE = 0,
    /**
     * Legal, but there is evidence in this run that it is a mistake.
     */
    GLWHY_SEVERITY_WARNING = 1,
    /**
     * GL refused a call, a shader failed, or the result is undefined.
     */
    GLWHY_SEVERITY_ERROR = 2,
} glwhy_severity;

/**
 * Collects findings for a test.
 */
typedef struct glwhy_capture glwhy_capture;

/**
 * The toolkit for one GL context.
 */
typedef struct glwhy_context glwhy_context;

/**
 * Findings in order of first sight, notes included.
 */
typedef struct glwhy_findings glwhy_findings;

/**
 * An open debug group.
 */
typedef struct glwhy_group glwhy_group;

/**
 * A callback's registration.
 */
typedef struct glwhy_listener glwhy_listener;

/**
 * A bounded queue of messages.
 */
typedef struct glwhy_queue glwhy_queue;

/**
 * A check that has begun.
 */
typedef struct glwhy_region glwhy_region;

/**
 * A GL function of any signature.
 */
typedef void (*glwhy_proc)(void);

/**
 * Finds a GL function by its name, as glfwGetProcAddress and glad's GLADloadfunc do.
 */
typedef glwhy_proc (*glwhy_loader)(const char *name);

/**
 * A context as it was granted. A feature counts only if it is advertised and the loader gave its functions. A limit is
 * 0 where the context states none.
 */
typedef struct {
    /**
     * The version's first number.
     */
    uint32_t major_version;
    /**
     * The version's second number.
     */
    uint32_t minor_version;
    /**
     * Core, compatibility or ES.
     */
    glwhy_profile profile;
    /**
     * GL_VERSION.
     */
    const char *version_text;
    /**
     * GL_VENDOR.
     */
    const char *vendor;
    /**
     * GL_RENDERER.
     */
    const char *renderer;
    /**
     * All of this on one line, for a log or a bug report.
     */
    const char *summary;
    /**
     * The most bytes in a message, a marker or a group's name, without the NUL.
     */
    size_t max_message_length;
    /**
     * The most messages that wait in the driver's log.
     */
    size_t max_logged_messages;
    /**
     * The most groups that can be open at once.
     */
    size_t max_open_groups;
    /**
     * The most bytes in a label, without the NUL.
     */
    size_t max_label_length;
    /**
     * A debug context. Before OpenGL 3.0 and OpenGL ES 3.2 that cannot be asked, and this is false.
     */
    bool is_debug;
    /**
     * A no-error context, whose error queue stays empty whatever the program does wrong.
     */
    bool is_no_error;
    /**
     * Debug messages, through either of the next two.
     */
    bool has_debug_output;
    /**
     * KHR_debug, which is part of OpenGL 4.3 and OpenGL ES 3.2.
     */
    bool has_khr_debug;
    /**
     * ARB_debug_output. By itself it has no labels, groups, markers or notifications.
     */
    bool has_arb_debug_output;
    /**
     * Object labels, through KHR_debug or EXT_debug_label.
     */
    bool has_labels;
    /**
     * Debug groups and markers, through KHR_debug or EXT_debug_marker.
     */
    bool has_groups;
    /**
     * Shader and program objects.
     */
    bool has_shaders;
    /**
     * Program pipeline objects.
     */
    bool has_pipelines;
    /**
     * glGetGraphicsResetStatus, under any suffix.
     */
    bool has_robustness;
    /**
     * The context was created with GL_LOSE_CONTEXT_ON_RESET, so it tells of resets.
     */
    bool has_reset_notification;
} glwhy_capabilities;

/**
 * How messages travel from the driver: one of GLWHY_DELIVERY_*.
 */
typedef uint32_t glwhy_delivery;

/**
 * Mutes, or lets through, the messages that have every field which is given. All zeros mutes everything.
 */
typedef struct {
    /**
     * One of GL_DEBUG_SOURCE_*; 0 or GL_DONT_CARE for any.
     */
    uint32_t source;
    /**
     * One of GL_DEBUG_TYPE_*; 0 or GL_DONT_CARE for any.
     */
    uint32_t type;
    /**
     * One of GL_DEBUG_SEVERITY_*; 0 or GL_DONT_CARE for any.
     */
    uint32_t severity;
    /**
     * Counts only with `has_id`.
     */
    uint32_t id;
    /**
     * Whether to compare `id`.
     */
    bool has_id;
    /**
     * True lets through, false mutes.
     */
    bool allow;
} glwhy_filter_rule;

/**
 * Which messages get through. The last rule that matches decides. All zeros, or NULL, lets everything through.
 */
typedef struct {
    /**
     * They are copied.
     */
    const glwhy_filter_rule *rules;
    /**
     * How many `rules` there are.
     */
    size_t rule_count;
    /**
     * Mutes what drivers are known to say about correct programs.
     */
    bool mute_chatter;
    /**
     * Without this, errors get through whatever the rules say, and a rule that mutes GL_DEBUG_TYPE_ERROR by name gives
     * GLWHY_HIDES_ERRORS.
     */
    bool allow_hiding_errors;
} glwhy_filter;

/**
 * One message of debug output. The numbers are GL's own, also where no specification lists them.
 */
typedef struct {
    /**
     * One of GL_DEBUG_SOURCE_*.
     */
    uint32_t source;
    /**
     * One of GL_DEBUG_TYPE_*.
     */
    uint32_t type;
    /**
     * The sender's number for it. Mesa gives all API errors one id.
     */
    uint32_t id;
    /**
     * One of GL_DEBUG_SEVERITY_*.
     */
    uint32_t severity;
    /**
     * The text, of its right length.
     */
    const char *text;
} glwhy_message;

/**
 * Receives a message, which is valid only during the call.
 */
typedef void (*glwhy_message_callback)(const glwhy_message *message, void *user);

/**
 * The error flags that were set. A flag stands for one failed call or for many.
 */
typedef struct {
    /**
     * How many of `codes` are filled.
     */
    size_t count;
    /**
     * Each code once, in the order of reading, which need not be that of the calls.
     */
    uint32_t codes[GLWHY_MAX_ERRORS];
    /**
     * The worst that they leave behind.
     */
    glwhy_aftermath aftermath;
    /**
     * Whether reading was given up because the driver kept returning errors.
     */
    bool is_endless;
} glwhy_errors;

/**
 * One mistake, however often it was repeated.
 */
typedef struct {
    /**
     * The rule's name, such as "uniform-type-mismatch". Names are stable; the wording of messages is not.
     */
    const char *rule;
    /**
     * How sure it is that this is a mistake.
     */
    glwhy_severity severity;
    /**
     * What is wrong, in one sentence.
     */
    const char *message;
    /**
     * What to do about it, or NULL.
     */
    const char *help;
    /**
     * The name of the error that GL raised, or NULL.
     */
    const char *gl_error;
    /**
     * The file in the program's own code, or NULL where there is no debug info.
     */
    const char *file;
    /**
     * The line in `file`, or 0.
     */
    uint32_t line;
    /**
     * How often it had happened when this struct was made.
     */
    uint64_t count;
    /**
     * The finding as the glwhy command prints it, with its source lines and no final line break.
     */
    const char *text;
    /**
     * Everything that is known, as one finding of the command's JSON report.
     */
    const char *json;
} glwhy_finding;

/**
 * A kind of object: one of GLWHY_OBJECT_*. Each has the value that glObjectLabel takes, so GL_BUFFER serves too.
 */
typedef uint32_t glwhy_object_kind;

/**
 * Receives a finding, which is valid only during the call.
 */
typedef void (*glwhy_finding_callback)(const glwhy_finding *finding, void *user);

/**
 * By callback, when it suits the driver: perhaps late, on other threads, and on several at once.
 */
#define GLWHY_DELIVERY_ASYNCHRONOUS 0

/**
 * By callback, inside the guilty call and on its thread. This can cost much time.
 */
#define GLWHY_DELIVERY_SYNCHRONOUS 1

/**
 * With no callback. Messages wait in the driver's log, which may be very short, until it is polled.
 */
#define GLWHY_DELIVERY_LOG 2

/**
 * A buffer.
 */
#define GLWHY_OBJECT_BUFFER 33504

/**
 * A framebuffer.
 */
#define GLWHY_OBJECT_FRAMEBUFFER 36160

/**
 * A program pipeline.
 */
#define GLWHY_OBJECT_PIPELINE 33508

/**
 * A program.
 */
#define GLWHY_OBJECT_PROGRAM 33506

/**
 * A query.
 */
#define GLWHY_OBJECT_QUERY 33507

/**
 * A renderbuffer.
 */
#define GLWHY_OBJECT_RENDERBUFFER 36161

/**
 * A sampler.
 */
#define GLWHY_OBJECT_SAMPLER 33510

/**
 * A shader.
 */
#define GLWHY_OBJECT_SHADER 33505

/**
 * A texture.
 */
#define GLWHY_OBJECT_TEXTURE 5890

/**
 * A transform feedback object.
 */
#define GLWHY_OBJECT_TRANSFORM_FEEDBACK 36386

/**
 * A vertex array.
 */
#define GLWHY_OBJECT_VERTEX_ARRAY 32884

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Loads the toolkit for the context that is current. Where the program uses glwhy_wrap_loader, pass the wrapped loader.
 *
 * glwhy asks EGL, GLX, WGL, CGL or OSMesa which context is current. With any other window system it can only tell
 * whether one is, so no other context may be current while this one's toolkit is used or freed.
 */
glwhy_status glwhy_context_load(glwhy_loader loader, glwhy_context **context);

/**
 * Frees a toolkit, at any time. The listeners, queues, regions and groups that were made from it stay valid.
 */
void glwhy_context_free(glwhy_context *context);

/**
 * What the context offers. It needs no current context, and is valid until `context` is freed.
 */
const glwhy_capabilities *glwhy_get_capabilities(const glwhy_context *context);

/**
 * Whether the context advertises an extension. Give the full name, such as "GL_KHR_debug".
 */
bool glwhy_has_extension(const glwhy_context *context, const char *name);

/**
 * Turns debug output on, and hands each message that passes `filter` to `callback`, which must not call GL or the window
 * system. A context has one listener or queue at a time.
 */
glwhy_status glwhy_listen(const glwhy_context *context,
                          glwhy_delivery delivery,
                          const glwhy_filter *filter,
                          glwhy_message_callback callback,
                          void *user,
                          glwhy_listener **listener);

/**
 * Hands the callback the messages that wait in the driver's log: those from before it was registered, and all of them
 * under GLWHY_DELIVERY_LOG or where callbacks do not arrive. If the log was full, the driver may have dropped more.
 */
glwhy_status glwhy_listener_poll(const glwhy_listener *listener, bool *log_was_full);

/**
 * Replaces the filter. Do this outside debug groups: closing one puts the driver's own filters back as they were.
 */
glwhy_status glwhy_listener_set_filter(const glwhy_listener *listener, const glwhy_filter *filter);

/**
 * Unregisters the callback. When this returns, the callback is not running on another thread and is never called again,
 * so its `user` may be freed. That holds whether the context is current, not current or gone.
 */
void glwhy_listener_free(glwhy_listener *listener);

/**
 * Turns debug output on, and keeps up to `capacity` of the messages that pass `filter` until they are drained.
 */
glwhy_status glwhy_queue_messages(const glwhy_context *context,
                                  glwhy_delivery delivery,
                                  const glwhy_filter *filter,
                                  size_t capacity,
                                  glwhy_queue **queue);

/**
 * Hands all that has arrived to `callback`, on this thread and oldest first. This callback may call GL. `dropped` gets
 * the number of later messages that did not fit. Where the context is current, the driver's log is polled first.
 */
glwhy_status glwhy_queue_drain(const glwhy_queue *queue,
                               glwhy_message_callback callback,
                               void *user,
                               uint64_t *dropped,
                               bool *log_was_full);

/**
 * As glwhy_listener_set_filter.
 */
glwhy_status glwhy_queue_set_filter(const glwhy_queue *queue, const glwhy_filter *filter);

/**
 * Unregisters and frees a queue, whether the context is current, not current or gone.
 */
void glwhy_queue_free(glwhy_queue *queue);

/**
 * Puts a message of the program's own into the stream. Its source is GL_DEBUG_SOURCE_APPLICATION or _THIRD_PARTY.
 */
glwhy_status glwhy_insert_message(const glwhy_context *context, const glwhy_message *message);

/**
 * A few words for a message's source, type or severity, such as "shader compiler", or "unknown". It is never freed.
 */
const char *glwhy_message_field_name(uint32_t value);

/**
 * Reads and clears every error flag. It stops at a lost context, and after 16 reads.
 */
glwhy_status glwhy_drain_errors(const glwhy_context *context, glwhy_errors *errors);

/**
 * Begins a check around a suspect region of code. Checks nest, and the outer one still sees all that the inner one saw.
 */
glwhy_status glwhy_check_begin(const glwhy_context *context, glwhy_region **region);

/**
 * Ends a check and frees `region`, also on failure. `before` gets the errors that were pending when it began, and
 * `inside` those that one or more calls in the region raised.
 */
glwhy_status glwhy_check_end(glwhy_region *region, glwhy_errors *before, glwhy_errors *inside);

/**
 * The name of a code from glGetError, such as "GL_INVALID_ENUM", or "unknown GL error". It is never freed.
 */
const char *glwhy_error_name(uint32_t code);

/**
 * What a code means. It is never freed.
 */
const char *glwhy_error_meaning(uint32_t code);

/**
 * The first thing to check for a code. It is never freed.
 */
const char *glwhy_error_first_check(uint32_t code);

/**
 * What a code leaves behind.
 */
glwhy_aftermath glwhy_error_aftermath(uint32_t code);

/**
 * Asks glGetGraphicsResetStatus, under whichever suffix the context has.
 */
glwhy_status glwhy_get_reset_status(const glwhy_context *context, glwhy_reset_status *status);

/**
 * How many findings there are.
 */
size_t glwhy_findings_count(const glwhy_findings *findings);

/**
 * One finding, or NULL past the end. It is valid until `findings` is freed.
 */
const glwhy_finding *glwhy_findings_get(const glwhy_findings *findings, size_t index);

/**
 * Whether there is no error and no warning. It is false for NULL, so that a failed call does not pass a test.
 */
bool glwhy_findings_are_clean(const glwhy_findings *findings);

/**
 * Frees a list of findings.
 */
void glwhy_findings_free(glwhy_findings *findings);

/**
 * Labels an object, for glwhy's findings and for frame debuggers. An empty text removes the label.
 */
glwhy_status glwhy_set_label(const glwhy_context *context, glwhy_object_kind kind, uint32_t name, const char *text);

/**
 * An object's label, which is empty if it has none. Free it with glwhy_text_free.
 */
glwhy_status glwhy_get_label(const glwhy_context *context, glwhy_object_kind kind, uint32_t name, char **text);

/**
 * Opens a debug group. On failure `group` becomes NULL, which glwhy_group_end ignores, so the two always pair up.
 */
glwhy_status glwhy_group_begin(const glwhy_context *context, const char *name, glwhy_group **group);

/**
 * Closes the innermost group, if the context is current, and frees `group`.
 */
void glwhy_group_end(glwhy_group *group);

/**
 * Marks this point in the stream of commands.
 */
glwhy_status glwhy_marker(const glwhy_context *context, const char *text);

/**
 * The whole info log of a shader, program or pipeline, even where the driver misreports its length. Free it with
 * glwhy_text_free.
 */
glwhy_status glwhy_get_info_log(const glwhy_context *context, glwhy_object_kind kind, uint32_t name, char **text);

/**
 * Fills `buffer` as glGetShaderInfoLog does: at most `max_length` of the driver's own bytes, the NUL included. `length`
 * gets their number without the NUL. With a `max_length` of 0, `buffer` is untouched and may be NULL.
 *
 * GLWHY_NO_SUCH_OBJECT, GLWHY_WRONG_KIND and GLWHY_NEGATIVE_SIZE tell apart what GL's error codes do not.
 */
glwhy_status glwhy_read_info_log(const glwhy_context *context,
                                 glwhy_object_kind kind,
                                 uint32_t name,
                                 int32_t max_length,
                                 int32_t *length,
                                 char *buffer);

/**
 * Whether a shader's last compile succeeded. Judge by this and not by the log: a success may carry warnings.
 */
glwhy_status glwhy_get_compile_status(const glwhy_context *context, uint32_t shader, bool *succeeded);

/**
 * Whether a program's last link succeeded.
 */
glwhy_status glwhy_get_link_status(const glwhy_context *context, uint32_t program, bool *succeeded);

/**
 * Validates a program or a pipeline against the present state. Its info log then tells of this validation.
 */
glwhy_status glwhy_validate(const glwhy_context *context, glwhy_object_kind kind, uint32_t name, bool *succeeded);

/**
 * Gives a shader its source, with the arguments of glShaderSource, and compiles it.
 *
 * After GLWHY_SHADER_FAILED, glwhy_last_error() names the cause and shows the lines at fault. `findings` may be NULL.
 * Otherwise it gets the errors after that status, and any warnings after GLWHY_OK; free them with glwhy_findings_free.
 */
glwhy_status glwhy_compile(const glwhy_context *context,
                           uint32_t shader,
                           int32_t count,
                           const char *const *strings,
                           const int32_t *lengths,
                           glwhy_findings **findings);

/**
 * Links a program, and answers as glwhy_compile does. If an attached shader did not compile, that is the error.
 */
glwhy_status glwhy_link(const glwhy_context *context, uint32_t program, glwhy_findings **findings);

/**
 * Why the last call on this thread that failed did so; empty if none has. It is valid until the next one fails.
 * After GLWHY_SHADER_FAILED it is the whole diagnosis, with the lines at fault.
 */
const char *glwhy_last_error(void);

/**
 * The library's version, such as "0.1.0".
 */
const char *glwhy_version(void);

/**
 * Frees a text that glwhy_get_label or glwhy_get_info_log gave.
 */
void glwhy_text_free(char *text);

/**
 * Returns a loader whose functions pass through glwhy's layer. Use it while the context is current:
 *
 *     gladLoadGL(glwhy_wrap_loader(glfwGetProcAddress));
 *
 * With nothing else set up, findings go to standard error. A process has one wrapped loader, which calls the `real` that
 * was given last. When glwhy is switched off, or the glwhy command is watching already, it hands out the pointers of
 * `real` itself.
 */
glwhy_loader glwhy_wrap_loader(glwhy_loader real);

/**
 * Switches the wrapped loader on or off for the functions that are loaded afterwards. It starts on, and stays off while
 * the environment has GLWHY=off.
 */
void glwhy_set_enabled(bool enabled);

/**
 * Sends each finding, notes included, to `callback` in place of standard error; NULL undoes that. The callback runs
 * inside the guilty GL call, on its thread, and must not call GL or glwhy. It may also run at exit, so `user` must stay
 * valid until then or until the callback is replaced. Once this returns, the earlier callback is never called again.
 */
void glwhy_set_finding_callback(glwhy_finding_callback callback, void *user);

/**
 * Optional: call it just before each swap. The rules that judge a whole frame need it.
 */
void glwhy_end_frame(void);

/**
 * Call it after making another context, or none, current on this thread. A program with one context on one thread
 * need not.
 */
void glwhy_switched_context(void);

/**
 * Call it before destroying the current context, so that what glwhy knows of it is freed.
 */
void glwhy_destroying_context(void);

/**
 * Gives out the findings that wait for the end of the run, and the summary. This also happens at exit. `findings` may be
 * NULL; otherwise it gets all findings of the process, to be freed with glwhy_findings_free.
 */
glwhy_status glwhy_finish(glwhy_findings **findings);

/**
 * For tests: collects the findings of this thread's GL calls from now on. They still go to the output.
 */
glwhy_status glwhy_capture_begin(glwhy_capture **capture);

/**
 * Ends a capture, on the thread that began it, and frees it. Free `findings` with glwhy_findings_free.
 */
glwhy_status glwhy_capture_end(glwhy_capture *capture, glwhy_findings **findings);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GLWHY_H */
