/* New objects in every frame that are no leak: meshes that stay in use, whose buffers are never named again, and
 * fences that are deleted three frames later. */
#include "example.h"

enum { LONG_RUN = 150, IN_FLIGHT = 3 };

int main(void) {
    start(CORE_33);
    use_plain();
    GLint meshes[LONG_RUN];
    GLsync fences[IN_FLIGHT] = {0};
    for (int frame = 0; frame < LONG_RUN; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        triangle();
        glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &meshes[frame]);
        for (int mesh = 0; mesh <= frame; mesh++) {
            glBindVertexArray(meshes[mesh]);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        glDeleteSync(fences[frame % IN_FLIGHT]);
        fences[frame % IN_FLIGHT] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        present();
    }
    return 0;
}
