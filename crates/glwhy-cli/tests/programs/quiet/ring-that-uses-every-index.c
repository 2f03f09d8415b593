/* Two rings of 256 vertices share a buffer. Each joins its last index to its first, as a wrapped index would. */
#include "example.h"

int main(void) {
    start(CORE_33);
    float points[512][2];
    GLubyte indices[257];
    for (int i = 0; i < 512; i++) {
        const float angle = i * 6.2831853f / 256, radius = i < 256 ? 0.8f : 0.7f;
        points[i][0] = radius * cosf(angle), points[i][1] = radius * sinf(angle);
    }
    for (int i = 0; i < 257; i++) indices[i] = i % 256;
    use_plain();
    triangle();
    glBufferData(GL_ARRAY_BUFFER, sizeof points, points, GL_STATIC_DRAW);
    buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    EACH_FRAME {
        for (int ring = 0; ring < 2; ring++)
            glDrawElementsBaseVertex(GL_LINE_STRIP, 257, GL_UNSIGNED_BYTE, NULL, 256 * ring);
    }
    return finish();
}
