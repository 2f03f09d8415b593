/* A window in one colour is not a blank one, and a picture may fade out for good. */
#include "example.h"

int main(void) {
    start(CORE_33);
    GLuint made = use("#version 330 core\n in vec2 position; void main() { gl_Position = vec4(position * 9.0, 0, 1); }",
                      "#version 330 core\n uniform vec4 tint; out vec4 colour; void main() { colour = tint; }");
    triangle();
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    const float alphas[] = {0, 0, 0.5f, 1, 1, 0.5f, 0, 0, 0, 0};
    for (int frame = 0; frame < 10; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glUniform4f(glGetUniformLocation(made, "tint"), 1, 0.5f, 0, alphas[frame]);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        present();
    }
}
