/* Samplers that rightly have no usable texture: behind a switch, weighted by zero, or in spare slots. */
#include "example.h"

#define SHADER(uniforms, value) \
    "#version 330 core\n" uniforms " in vec2 uv; out vec4 colour; void main() { colour = vec4(1, 0.5, 0, 1); " value " }"

int main(void) {
    start(CORE_33);
    triangle();
    const GLuint switched = use(VERTEX, SHADER("uniform sampler2D map; uniform bool on;", "if (on) colour = texture(map, uv);"));
    glUniform1i(glGetUniformLocation(switched, "map"), 4);
    glUniform1i(glGetUniformLocation(switched, "on"), 0);
    const GLuint weighted = use(VERTEX, SHADER("uniform sampler2D glow; uniform float gain;", "colour += texture(glow, uv) * gain;"));
    glUniform1i(glGetUniformLocation(weighted, "glow"), 5);
    glUniform1f(glGetUniformLocation(weighted, "gain"), 0);
    const GLuint batched = use(VERTEX, SHADER("uniform sampler2D slots[2];", "colour = uv.x < 9.0 ? texture(slots[0], uv) : texture(slots[1], uv);"));
    glUniform1iv(glGetUniformLocation(batched, "slots"), 2, (GLint[]){0, 1});
    texture_2d(4, 4);

    EACH_FRAME {
        const GLuint programs[] = {switched, weighted, batched};
        for (int i = 0; i < 3; i++) {
            glUseProgram(programs[i]);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
    }
    return finish();
}
