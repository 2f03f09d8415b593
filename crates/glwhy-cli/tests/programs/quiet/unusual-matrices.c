/* Row vectors with transposed matrices, reversed depth, and a flip after the projection are all meant. */
#include "example.h"

#define SHADER(position) \
    "#version 330\n uniform mat4 flip, projection, view; layout(location = 0) in vec4 at; out vec2 uv;" \
    "void main() { uv = at.xy; gl_Position = " position "; }"

int main(void) {
    start(CORE_45);
    triangle();
    const float view[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.1f, 0, -2, 1};
    const float lens[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1.002f, -1, 0, 0, -0.2f, 0};
    GLuint rows = use(SHADER("at * view * projection"), FRAGMENT);
    glUniformMatrix4fv(glGetUniformLocation(rows, "view"), 1, GL_TRUE, view);
    glUniformMatrix4fv(glGetUniformLocation(rows, "projection"), 1, GL_TRUE, lens);
    GLuint reversed = use(SHADER("flip * projection * view * at"), FRAGMENT);
    set_matrix(reversed, "flip", (float[16]){[0] = 1, [5] = -1, [10] = 1, [15] = 1});
    set_matrix(reversed, "view", view);
    set_perspective(reversed, "projection", 1, 1, 100, 0.1f);
    glClearDepth(0);
    glDepthFunc(GL_GEQUAL);
    EACH_FRAME {
        glClear(GL_DEPTH_BUFFER_BIT);
        glEnable(GL_DEPTH_TEST);
        glUseProgram(reversed);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glDisable(GL_DEPTH_TEST);
        glUseProgram(rows);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}
