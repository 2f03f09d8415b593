/* What the cases about targets share. `webgl.js` has the same for a browser. */
#include "../example.h"

#define var __auto_type
#define AT(offset) ((const void *)(offset))
#define ENUMS(...) ((const GLenum[]){__VA_ARGS__})
#define SHORTS(...) ((const GLushort[]){__VA_ARGS__})
#define BYTES(...) ((const GLubyte[]){__VA_ARGS__})
#define NAMES(...) ((const char *[]){__VA_ARGS__})
#define FLOATS(...) ((const GLfloat[]){__VA_ARGS__})

static inline void draw(void) { glDrawArrays(GL_TRIANGLES, 0, 3); }

static inline void set_filter(GLenum filter) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
}

static inline void set_wrap(GLenum wrap) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
}

static inline void attach(GLenum point, GLenum format, int side) {
    GLuint made;
    glGenRenderbuffers(1, &made);
    glBindRenderbuffer(GL_RENDERBUFFER, made);
    glRenderbufferStorage(GL_RENDERBUFFER, format, side, side);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, made);
}

static inline void read_centre(GLenum format, GLenum type) { glReadPixels(8, 8, 1, 1, format, type, (char[16]){0}); }

/* Each case has a context of its own, with a triangle and a plain program. */
static inline void begin_case(void) {
    eglMakeCurrent(display, surface, surface, new_context(started_api, EGL_NO_CONTEXT));
    triangle();
    use_plain();
}

/* Prints whether the driver refused a call or a shader. */
static inline void end_case(void) {
    GLint in_use = 0;
    const GLenum error = glGetError();
    glGetIntegerv(GL_CURRENT_PROGRAM, &in_use);
    puts(error || !in_use ? "refused" : "taken");
}
