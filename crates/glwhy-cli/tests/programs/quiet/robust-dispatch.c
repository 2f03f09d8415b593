/* A robust context confines the surplus invocations of the last work group to the buffer. */
#include "example.h"

int main(void) {
    start(CORE_45);
    const EGLint robust[] = {
        EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_ROBUST_ACCESS, 1, EGL_NONE};
    if (!eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, robust))) give_up("robust");
    use_compute("#version 450\n layout(local_size_x = 64) in; layout(std430, binding = 0) buffer All { float all[]; };"
                "void main() { all[gl_GlobalInvocationID.x] = 1.0; }");
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, 100 * sizeof(float), NULL));
    glDispatchCompute(2, 1, 1);
    return finish();
}
