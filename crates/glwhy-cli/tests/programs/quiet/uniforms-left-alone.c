/* One set of calls serves a shader that lacks some uniforms, leaves others at zero, and declares blocks that it never
 * reaches. */
#include "example.h"

int main(void) {
    start(CORE_45);
    triangle();
    GLuint made = use(
        "#version 450\n layout(location = 0) in vec4 position;"
        "uniform bool skinned; uniform mat4 bones[8], bind_pose, shadow_matrix; uniform vec2 offset; out vec4 shadow;"
        "void main() {"
        "    vec4 at = position;"
        "    if (skinned) at = bind_pose * bones[gl_VertexID] * at;"
        "    shadow = shadow_matrix * at;"
        "    gl_Position = at + vec4(offset, 0, 0);"
        "}",
        "#version 450\n layout(std140) uniform Unused { vec4 unused; }; layout(std140, binding = 3) uniform Fog { vec4 fog; };"
        "layout(rgba8, binding = 1) readonly uniform image2D overlay;"
        "uniform bool fancy; uniform float fog_range; uniform int count; uniform vec3 lamps[4], light_colour;"
        "in vec4 shadow; out vec4 colour;"
        "void main() {"
        "    vec3 sum = light_colour / 300.0;"
        "    for (int i = 0; i < count; i++) sum += lamps[i];"
        "    colour = vec4(sum, 1);"
        "    if (fancy) colour = shadow + fog / fog_range + imageLoad(overlay, ivec2(0));"
        "}");
    EACH_FRAME {
        glUniform1f(glGetUniformLocation(made, "time"), 1);
        glUniform3f(glGetUniformLocation(made, "light_colour"), 200, 100, 50);
        glUniform3fv(glGetUniformLocation(made, "lamps"), 1, (float[]){0.1f, 0.1f, 0.1f});
        glUniform3f(glGetUniformLocation(made, "lamps[4]"), 0, 0, 0);
        glUniform1i(glGetUniformLocation(made, "count"), 1);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}
