/* Locations are looked up once or fixed in the shader, and the first program is set up straight after the second's
 * lookups. */
#include "example.h"

int main(void) {
    start(CORE_45);
    triangle();
    GLuint first = use(VERTEX, TINTED);
    GLuint second = program(VERTEX, "#version 330\n uniform vec4 glow; out vec4 colour; void main() { colour = 1 - glow; }");
    GLuint fixed = program(VERTEX, "#version 450\n layout(location = 0) uniform vec4 sky; out vec4 colour; void main() { colour = sky; }");
    GLint tint = glGetUniformLocation(first, "tint");
    glGetUniformLocation(second, "glow");
    glUniform4f(tint, 1, 0.5f, 0, 1);
    glProgramUniform4f(fixed, 0, 0, 0, 1, 1);
    EACH_FRAME {
        glUseProgram(second);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glUseProgram(fixed);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glUseProgram(first);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}
