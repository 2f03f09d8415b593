/* Storage buffers are allocated without data, and the GPU writes each before it is read. */
#include "example.h"

#define BLOCKS                                                                                    \
    "#version 450\n layout(local_size_x = 1) in; layout(binding = 0) buffer In { uint given; };" \
    "layout(binding = 1) buffer Out { uint result; };"

int main(void) {
    start(CORE_45);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, 4, NULL));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffer(GL_SHADER_STORAGE_BUFFER, 4, NULL));
    use_compute(BLOCKS "void main() { given = 7u; result = given; }");
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    use_compute(BLOCKS "void main() { result = given; }");
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);

    GLuint pixel = buffer(GL_PIXEL_PACK_BUFFER, 4, NULL);
    glClear(GL_COLOR_BUFFER_BIT);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, pixel);
    use_compute(BLOCKS "void main() { result = given + 1u; }");
    glDispatchCompute(1, 1, 1);
    return finish();
}
