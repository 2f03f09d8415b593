/* Mistakes that share a helper's line. The first argument names the kind; a second chooses "old", "new" or "both". */
#include "example.h"

static GLuint in_use;

static void set_int(const char *name, int value) { glUniform1i(glGetUniformLocation(in_use, name), value); }

static void switch_on(GLenum what) { glEnable(what); }

static void write_buffer(GLuint name, int size) {
    static const char zeros[4096];
    glBindBuffer(GL_COPY_WRITE_BUFFER, name);
    glBufferSubData(GL_COPY_WRITE_BUFFER, 0, size, zeros);
}

static GLuint load(GLenum filter) {
    GLuint made, pixels[16];
    memset(pixels, 200, sizeof pixels);
    glGenTextures(1, &made);
    glBindTexture(GL_TEXTURE_2D, made);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels); // the upload
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    return made;
}

static GLuint material(int is_faulty) { return load(is_faulty ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR); }

static void draw(GLuint made, GLuint texture) {
    glUseProgram(made);
    glBindTexture(GL_TEXTURE_2D, texture);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

int main(int count, char **words) {
    const char *kind = words[1], *which = count > 2 ? words[2] : "both";
    const int has_old = strcmp(which, "new") != 0, has_new = strcmp(which, "old") != 0;
    start(CORE_33);
    /* Gives every later object another number. */
    if (getenv("RENUMBER")) texture_2d(1, 1), buffer(GL_COPY_READ_BUFFER, 4, NULL), glCreateProgram();
    triangle();

    if (!strcmp(kind, "uniforms")) {
        in_use = use_colour("uniform float gain = 1.0, fog = 1.0;", "vec4(gain, fog, 0.0, 1.0)");
        if (has_old) set_int("gain", 1);
        if (has_new) set_int("fog", 1);
    } else if (!strcmp(kind, "enums")) {
        if (has_old) switch_on(0x1234);
        if (has_new) switch_on(0x4321);
    } else if (!strcmp(kind, "small-enums")) {
        if (has_old) switch_on(77);
        if (has_new) switch_on(78);
    } else if (!strcmp(kind, "buffers")) {
        GLuint lights = buffer(GL_COPY_WRITE_BUFFER, 64, NULL);
        GLuint bones = buffer(GL_COPY_WRITE_BUFFER, 64, NULL);
        for (int frame = 0; frame < FRAMES; frame++) {
            write_buffer(lights, has_old ? 100 + frame : 64);
            write_buffer(bones, has_new ? 100 + frame : 64);
        }
    } else if (!strcmp(kind, "textures")) {
        GLuint textured = use_textured(), textures[3];
        textures[0] = material(0);
        textures[1] = material(has_old); // marble
        textures[2] = material(has_new); // wood
        EACH_FRAME {
            for (int i = 0; i < 3; i++) draw(textured, textures[i]);
        }
    } else if (!strcmp(kind, "unset")) {
        GLuint programs[3] = {use_plain()};
        programs[1] = use_colour("uniform float span;", "vec4(uv / span, 1.0, 1.0)");
        if (!has_old) glUniform1f(glGetUniformLocation(programs[1], "span"), 2);
        programs[2] = use_colour("uniform float reach;", "vec4(uv / reach, 1.0, 1.0)");
        if (!has_new) glUniform1f(glGetUniformLocation(programs[2], "reach"), 2);
        EACH_FRAME {
            for (int i = 0; i < 3; i++) draw(programs[i], 0);
        }
    }
    return finish();
}
