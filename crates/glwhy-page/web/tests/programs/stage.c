/* A small scene with something for each view of the page. It prints each frame's number and checksum.

   Words on the command line: `frames=N` ends it; `fault` makes a GL error in frame 12; `crash` aborts after frame 12;
   `patient` ends in its own time on SIGINT; `demand` draws a frame for each line of input; `two` has a second window. */
#include "example.h"
#include <signal.h>
#include <unistd.h>

#define HOSTILE "<img src=x onerror=\"document.title='taken'\"></script>\x1b"

static const char *PAINT = "#version 330 core\n"
                           "uniform sampler2D pattern;\n"
                           "uniform samplerCube sky;\n"
                           "uniform sampler2DArray cards;\n"
                           "uniform vec4 tint;\n"
                           "in vec2 uv;\n"
                           "out vec4 colour;\n"
                           "void main() {\n"
                           "    vec4 albedo = textureLod(pattern, uv, 0.0) * tint;\n"
                           "    float light = texture(sky, vec3(0.0, -1.0, 0.0)).r + texture(cards, vec3(uv, 2.0)).r;\n"
                           "    colour = albedo * light;\n"
                           "}\n";
static const char *COPY = "#version 330 core\n"
                          "uniform sampler2D scene;\n"
                          "out vec4 colour;\n"
                          "void main() { colour = vec4(texelFetch(scene, ivec2(gl_FragCoord.xy), 0).rgb / 4.0, 1.0); }\n";
static const char *SCREEN = "#version 330 core\n"
                            "void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }\n";

static char **words;
static volatile sig_atomic_t is_told_to_stop;

static void stop(int signal) { is_told_to_stop = signal; }

static const char *given(const char *start) {
    for (char **word = words; *word; word++)
        if (!strncmp(*word, start, strlen(start))) return *word + strlen(start);
    return NULL;
}

static GLuint texture(GLuint unit, GLenum target, const char *label) {
    GLuint made;
    glCreateTextures(target, 1, &made);
    glObjectLabel(GL_TEXTURE, made, -1, label);
    glTextureParameteri(made, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTextureParameteri(made, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glBindTextureUnit(unit, made);
    return made;
}

/* Each layer of one texel holds its own number in red, from `first` on. */
static void number_layers(GLuint name, int count, float first) {
    for (int layer = 0; layer < count; layer++)
        glTextureSubImage3D(name, 0, 0, 0, layer, 1, 1, 1, GL_RGBA, GL_FLOAT, (float[]){first + layer, 0, 0, 1});
}

static void make_textures(void) {
    static const GLubyte texels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 0, 51};
    const GLuint pattern = texture(0, GL_TEXTURE_2D, "pattern"), sky = texture(1, GL_TEXTURE_CUBE_MAP, "sky");
    const GLuint cards = texture(2, GL_TEXTURE_2D_ARRAY, "cards");
    glTextureStorage2D(pattern, 2, GL_RGBA8, 2, 2);
    glTextureSubImage2D(pattern, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTextureSubImage2D(pattern, 1, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[]){51, 102, 153, 255});
    glTextureStorage2D(sky, 1, GL_RGBA32F, 1, 1);
    number_layers(sky, 6, 0);
    glTextureStorage3D(cards, 1, GL_RGBA32F, 1, 1, 3);
    number_layers(cards, 3, -1);
}

static GLuint make_target(void) {
    GLuint target, scene = texture(3, GL_TEXTURE_2D, "scene"), depths = texture(4, GL_TEXTURE_2D, "depths");
    glTextureStorage2D(scene, 1, GL_RGBA32F, SIZE, SIZE);
    glTextureStorage2D(depths, 1, GL_DEPTH_COMPONENT24, SIZE, SIZE);
    glCreateFramebuffers(1, &target);
    glNamedFramebufferTexture(target, GL_COLOR_ATTACHMENT0, scene, 0);
    glNamedFramebufferTexture(target, GL_DEPTH_ATTACHMENT, depths, 0);
    return target;
}

static void fill_corner(int x, int width, float value) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(x, 0, width, 1);
    glClearBufferfv(GL_COLOR, 0, (float[]){value, 0, 0, 1});
    glDisable(GL_SCISSOR_TEST);
}

static void draw_scene(GLuint paint, int frame) {
    glClearBufferfv(GL_COLOR, 0, (float[]){0, 0, 2, 1});
    glClear(GL_DEPTH_BUFFER_BIT);
    fill_corner(0, 2, NAN);
    fill_corner(2, 3, INFINITY);
    glUseProgram(paint);
    glUniform4f(glGetUniformLocation(paint, "tint"), frame < 10 ? 1 : 0.5f, 1, 1, 1); // the tint
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "solids " HOSTILE);
    glDrawArrays(GL_TRIANGLES, 0, 3); // the triangle
    glFrontFace(GL_CW);
    glDrawArrays(GL_TRIANGLES, 0, 3); // its twin, which is culled
    glFrontFace(GL_CCW);
    glPopDebugGroup();
}

static void show(EGLSurface window) {
    static GLuint pixels[SIZE * SIZE];
    GLuint sum = 0;
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (int at = 0; at < SIZE * SIZE; at++) sum = sum * 31 + pixels[at];
    printf("%08x %x ", sum, glGetError());
    eglSwapBuffers(display, window);
}

int main(int count, char **arguments) {
    words = arguments + (count > 0);
    if (given("patient")) signal(SIGINT, stop);
    start(CORE_45);
    const EGLSurface other = eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, 96, EGL_HEIGHT, SIZE, EGL_NONE});
    const GLuint paint = program(VERTEX, PAINT), copy = program(SCREEN, COPY), target = make_target();
    triangle();
    make_textures();
    glProgramUniform1i(paint, glGetUniformLocation(paint, "sky"), 1);
    glProgramUniform1i(paint, glGetUniformLocation(paint, "cards"), 2);
    glProgramUniform1i(copy, glGetUniformLocation(copy, "scene"), 3);
    glEnable(GL_CULL_FACE);
    for (int frame = 1; !is_told_to_stop && !(given("frames=") && frame > atoi(given("frames="))); frame++) {
        if (given("demand") && getchar() == EOF) break;
        glBindFramebuffer(GL_FRAMEBUFFER, target);
        glEnable(GL_DEPTH_TEST);
        draw_scene(paint, frame);
        if (given("fault") && frame == 12) glLineWidth(-1); // the fault
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glDisable(GL_DEPTH_TEST);
        glUseProgram(copy);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        show(surface);
        if (given("two")) {
            eglMakeCurrent(display, other, other, context);
            glClearColor(0, 1, 0, 1);
            glClear(GL_COLOR_BUFFER_BIT);
            glDrawArrays(GL_TRIANGLES, 0, 3);
            show(other);
            eglMakeCurrent(display, surface, surface, context);
        }
        printf("frame %d\n", frame);
        fflush(stdout);
        if (given("crash") && frame == 12) abort();
        usleep(10000);
    }
    puts("goodbye");
    return finish();
}
