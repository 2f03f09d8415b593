/* The buffers end with the last member that is read, and a vec4 on the host stands for each vec3. */
#include "example.h"

int main(void) {
    start(CORE_45);
    triangle();
    use(VERTEX, "#version 450\n layout(std140, binding = 0) uniform Sun { vec3 direction; vec3 hue; };"
                "layout(std140, binding = 1) uniform Lamps { int count; vec4 lamps[16]; };"
                "layout(std430, binding = 0) readonly buffer Gain { float gain; };"
                "out vec4 colour; void main() {"
                "    colour = vec4(hue * direction.z * gain, 1);"
                "    for (int i = 0; i < count; i++) colour += lamps[i];"
                "}");
    const struct { GLint count[4]; float lamp[4]; } lamps = {{1}, {0, 0, 0.5f, 0}};
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer(GL_UNIFORM_BUFFER, 28, (float[]){0, 0, 1, 1, 1, 0.5f, 0}));
    glBindBufferBase(GL_UNIFORM_BUFFER, 1, buffer(GL_UNIFORM_BUFFER, sizeof lamps, &lamps));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, 4, (float[]){1}));
    EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
}
