/* Dispatches work on separate halves of one buffer, only add atomically to another, and sometimes have no work. */
#include "example.h"

int main(void) {
    start(CORE_45);
    GLuint made = use_compute(
        "#version 450\n layout(local_size_x = 8) in; uniform uint first;"
        "layout(std430, binding = 0) buffer Items { uint items[]; }; layout(std430, binding = 1) buffer Total { uint total; };"
        "void main() {"
        "    uint at = first + gl_GlobalInvocationID.x;"
        "    if (at >= items.length()) return;"
        "    items[at] += 1u;"
        "    atomicAdd(total, 1u);"
        "}");
    GLuint zeros[14] = {0}, total;
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, sizeof zeros, zeros));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffer(GL_SHADER_STORAGE_BUFFER, sizeof total, zeros));
    for (GLuint step = 0; step < 4; step++) {
        for (GLuint first = 0; first < 16; first += 8) {
            glUniform1ui(glGetUniformLocation(made, "first"), first);
            glDispatchCompute(step % 2, 1, 1);
        }
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
    }
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof total, &total);
}
