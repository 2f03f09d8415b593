/* Draws with mistakes that invite each kind of trial, under awkward state. It prints all that a trial could disturb.
 * The argument is the context: core, compat or es. */
#include "example.h"

static const GLenum SETTINGS[] = {
    GL_CURRENT_PROGRAM, GL_FRAMEBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING, GL_RENDERBUFFER_BINDING, GL_ACTIVE_TEXTURE,
    GL_TEXTURE_BINDING_2D, GL_PIXEL_UNPACK_BUFFER_BINDING, GL_UNPACK_SKIP_ROWS, GL_VIEWPORT, GL_BLEND, GL_DEPTH_TEST,
    GL_DEPTH_FUNC, GL_DEPTH_WRITEMASK, GL_STENCIL_TEST, GL_SCISSOR_TEST, GL_COLOR_CLEAR_VALUE, GL_LIGHTING, GL_NORMALIZE,
    GL_CURRENT_COLOR};

static int has_depth = 1;

static void print_floats(const float values[4]) { printf(" %g,%g,%g,%g", values[0], values[1], values[2], values[3]); }

static void tell(void) {
    static unsigned char bytes[4 * SIZE * SIZE];
    float values[16] = {0};
    GLint in_use;
    printf("error %x:", glGetError());
    for (size_t at = 0; at < sizeof SETTINGS / sizeof *SETTINGS; at++) glGetFloatv(SETTINGS[at], values), print_floats(values);
    glGetIntegerv(GL_CURRENT_PROGRAM, &in_use);
    for (GLint location = 0; location < 2; location++) glGetUniformfv(in_use, location, values), print_floats(values);
    for (GLuint index = 0; index < 2; index++) {
        glGetVertexAttribfv(index, GL_CURRENT_VERTEX_ATTRIB, values);
        glGetVertexAttribfv(index, GL_VERTEX_ATTRIB_ARRAY_ENABLED, values + 3);
        print_floats(values);
    }
    glGetTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, values);
    unsigned objects = 0, sum = 0;
    for (GLuint name = 1; name < 256; name++) objects += glIsTexture(name) + glIsFramebuffer(name) + glIsRenderbuffer(name);
    for (int depths = 0; depths <= has_depth; depths++) {
        glReadPixels(0, 0, 32, 32, depths ? GL_DEPTH_COMPONENT : GL_RGBA, depths ? GL_UNSIGNED_INT : GL_UNSIGNED_BYTE, bytes);
        for (size_t at = 0; at < sizeof bytes; at++) sum = sum * 31 + bytes[at];
    }
    printf(" filter %g objects %u picture %x\n", values[0], objects, sum);
    while (glGetError()) {} /* An old context lacks some of the settings. */
}

#define DRAW_AND_TELL (glClear(GL_DEPTH_BUFFER_BIT), glDrawArrays(GL_TRIANGLES, 0, 3), tell())

int main(int count, char **words) {
    const int is_es = !strcmp(words[count - 1], "es"), is_core = !strcmp(words[count - 1], "core");
    start(is_es ? ES_20 : is_core ? CORE_45 : COMPAT_21);
    /* Names are taken first, since experiments use some up. */
    GLuint small = render_target(32, 32), stale = texture_2d(256, 256), bare = texture_2d(4, 4);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    triangle();
    glClearColor(0.25f, 0.5f, 0.75f, 0.5f);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);

    glUniform4f(glGetUniformLocation(use_colour("uniform vec4 tint;", "tint"), "tint"), 255, 128, 32, 1);
    DRAW_AND_TELL;

    GLuint bytes = glCreateProgram();
    glAttachShader(bytes, shader(GL_VERTEX_SHADER, "#version 100\n attribute vec4 at, paint; varying vec4 shade;"
                                                   "void main() { shade = paint; gl_Position = at; }"));
    glAttachShader(bytes, shader(GL_FRAGMENT_SHADER, "#version 100\n varying lowp vec4 shade; void main() { gl_FragColor = shade; }"));
    glBindAttribLocation(bytes, 0, "at"), glBindAttribLocation(bytes, 1, "paint");
    link_and_use(bytes);
    buffer(GL_ARRAY_BUFFER, 12, (GLubyte[]){200, 90, 10, 255, 200, 90, 10, 255, 20, 90, 10, 255});
    glVertexAttrib4f(1, 0.1f, 0.2f, 0.3f, 0.4f);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(1);
    DRAW_AND_TELL;
    glDisableVertexAttribArray(1);

    use_textured();
    glBindTexture(GL_TEXTURE_2D, stale);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 256, 256, GL_RGBA, GL_UNSIGNED_BYTE, calloc(256 * 256, 4));
    DRAW_AND_TELL;

    glBindTexture(GL_TEXTURE_2D, bare);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glActiveTexture(GL_TEXTURE2);
    if (!is_es) buffer(GL_PIXEL_UNPACK_BUFFER, 4, NULL), glPixelStorei(GL_UNPACK_SKIP_ROWS, 1000);
    DRAW_AND_TELL;
    glActiveTexture(GL_TEXTURE0);

    use_plain();
    if (!is_es && !is_core) {
        glOrtho(0, SIZE, 0, SIZE, -1, 1);
        glRectf(4, 4, 40, 20), tell();
        glUseProgram(0), glEnable(GL_LIGHTING), glClear(GL_DEPTH_BUFFER_BIT);
        glBegin(GL_TRIANGLES);
        glVertex2f(5, 5), glColor3ub(90, 10, 10), glVertex2f(60, 5), glVertex2f(5, 60);
        glEnd(), tell();
        use_plain();
    }
    if (!is_es) glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0), glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, small), has_depth = 0;
    glDepthMask(GL_FALSE);
    DRAW_AND_TELL;
}
