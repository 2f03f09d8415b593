/* Fixed-function and generic arrays in the program's own memory, with leftovers that nothing reads. */
#include "example.h"

int main(void) {
    start(COMPAT_21);
    const struct { float x, y; GLubyte colour[4]; } corners[] = {
        {-0.8f, -0.8f, {255, 0, 0, 255}}, {0.8f, -0.8f, {0, 255, 0, 255}}, {0, 0.8f, {0, 0, 255, 255}}};
    const GLushort indices[] = {0, 1, 2};
    const GLuint plain = use_plain();
    EACH_FRAME {
        glUseProgram(0);
        glInterleavedArrays(GL_V2F, sizeof *corners, corners);
        glColorPointer(4, GL_UNSIGNED_BYTE, sizeof *corners, corners->colour);
        glEnableClientState(GL_COLOR_ARRAY);
        glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, indices);
        glDisableClientState(GL_COLOR_ARRAY);
        glDrawArrays(GL_LINE_LOOP, 0, 3);
        glDisableClientState(GL_VERTEX_ARRAY);

        glUseProgram(plain);
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof *corners, corners);
        glEnableVertexAttribArray(0);
        glDrawRangeElements(GL_TRIANGLES, 0, 2, 3, GL_UNSIGNED_SHORT, indices);
        glDisableVertexAttribArray(0);
    }
}
