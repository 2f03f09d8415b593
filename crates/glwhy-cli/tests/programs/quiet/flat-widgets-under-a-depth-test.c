/* A toolkit paints flat widgets back to front. It always asks for a depth test, and this surface has no depth buffer. */
#include "example.h"

int main(void) {
    start_with(CORE_33, 0);
    triangle();
    GLuint made = use(TRANSFORMED, TINTED);
    glEnable(GL_DEPTH_TEST), glDepthFunc(GL_LEQUAL);
    EACH_FRAME for (int widget = 1; widget <= 3; widget++) {
        set_matrix(made, "transform", (float[16]){[0] = 1.0f / widget, [5] = 1, [10] = 0.5f, [15] = 1});
        glUniform4f(glGetUniformLocation(made, "tint"), 0.3f * widget, 0.5f, 0, 1);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}
