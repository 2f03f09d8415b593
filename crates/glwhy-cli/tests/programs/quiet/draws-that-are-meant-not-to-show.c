/* A second, blended pass that GL_LESS keeps off the solid pixels of the first; an object that a zero matrix hides; and a
 * buffer that is bound to GL_ARRAY_BUFFER for another purpose. */
#include "example.h"

static void draw(GLuint made, float size, float depth) {
    set_matrix(made, "transform", (float[16]){[0] = size, [5] = size, [10] = -depth, [15] = size > 0});
    glUniform4f(glGetUniformLocation(made, "tint"), size, 0.5f, 0, 1);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

int main(void) {
    start(CORE_33);
    GLuint table = buffer(GL_ARRAY_BUFFER, 64, (float[16]){1}), made = use(TRANSFORMED, TINTED);
    GLint array;
    triangle(), glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &array);
    glEnable(GL_DEPTH_TEST), glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    EACH_FRAME {
        glBindBuffer(GL_ARRAY_BUFFER, table), glBindVertexArray(array);
        draw(made, 1, 0.5f), draw(made, 0.4f, 0.1f), draw(made, 0, 0);
        glDepthMask(GL_FALSE), glEnable(GL_BLEND);
        draw(made, 1, 0.5f), draw(made, 0.4f, 0.1f);
        glDepthMask(GL_TRUE), glDisable(GL_BLEND);
    }
}
