/* One mistake, which the argument names, and draws on seven lines that all suffer from it. */
#include "example.h"

static const char *kind;
static GLuint textures[7];

static int is(const char *name) { return !strcmp(kind, name); }

static void bind(int index) { glBindTexture(GL_TEXTURE_2D, textures[index]); }

static void set_up(void) {
    if (!is("vertex-array")) triangle();
    for (int i = 0; i < 7; i++) textures[i] = i && is("mipmaps") ? textures[0] : texture_2d(4, 4);
    GLuint made = is("uniform")    ? use(TRANSFORMED, FRAGMENT)
                  : is("note")     ? use(VERTEX, TINTED)
                  : is("block")    ? use(VERTEX, PAINTED)
                  : is("link")     ? use(VERTEX, "#version 330 core\n in vec3 uv; out vec4 c; void main() { c = uv.xyzz; }")
                  : is("no-program") ? 0
                                     : use_textured();
    if (is("mipmaps")) glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    if (is("layout")) glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 2, NULL);
    if (is("unit")) glUniform1i(glGetUniformLocation(made, "picture"), 9);
    if (is("culled")) glEnable(GL_CULL_FACE), glFrontFace(GL_CW);
    if (is("nan")) set_matrix(use(TRANSFORMED, FRAGMENT), "transform", (float[16]){NAN, [5] = 1, [10] = 1, [15] = 1});
}

int main(int count, char **words) {
    const int skips_first = count > 2;
    kind = words[1];
    start(CORE_33);
    set_up();
    EACH_FRAME {
        /* A second argument leaves out the first draw. */
        if (!skips_first) bind(0), glDrawArrays(GL_TRIANGLES, 0, 3); // draw 1
        bind(1), glDrawArrays(GL_TRIANGLES, 0, 3); // draw 2
        bind(2), glDrawArrays(GL_TRIANGLES, 0, 3); // draw 3
        bind(3), glDrawArrays(GL_TRIANGLES, 0, 3); // draw 4
        bind(4), glDrawArrays(GL_TRIANGLES, 0, 3); // draw 5
        bind(5), glDrawArrays(GL_TRIANGLES, 0, 3); // draw 6
        bind(6), glDrawArrays(GL_TRIANGLES, 0, 3); // draw 7
    }
    return finish();
}
