/* What the scenes share: matrices, and a digest of the picture. `cargo xtask plant` puts its mistakes in the scenes. */
#include "../example.h"

typedef struct { float m[16]; } mat4;

static inline mat4 times(mat4 a, mat4 b) {
    mat4 c = {{0}};
    for (int at = 0; at < 64; at++) c.m[at / 4] += a.m[at % 4 * 4 + at / 4 % 4] * b.m[at / 16 * 4 + at % 4];
    return c;
}

static inline mat4 moved(float x, float y, float z) { return (mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1}}; }
static inline mat4 scaled(float x, float y, float z) { return (mat4){{x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1}}; }
static inline mat4 about_x(float a) { return (mat4){{1, 0, 0, 0, 0, cosf(a), sinf(a), 0, 0, -sinf(a), cosf(a), 0, 0, 0, 0, 1}}; }
static inline mat4 about_y(float a) { return (mat4){{cosf(a), 0, -sinf(a), 0, 0, 1, 0, 0, sinf(a), 0, cosf(a), 0, 0, 0, 0, 1}}; }

static inline mat4 lens(float radians, float near, float far) {
    const float f = 1 / tanf(radians / 2);
    return (mat4){{f, 0, 0, 0, 0, f, 0, 0, 0, 0, (far + near) / (near - far), -1, 0, 0, 2 * far * near / (near - far), 0}};
}

/* Prints a digest of the window's colours, and swaps. */
static inline void show(void) {
    static unsigned char pixels[SIZE * SIZE * 4];
    GLint bound = 0;
    uint32_t digest = 0;
    glGetIntegerv(GL_FRAMEBUFFER_BINDING, &bound);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glBindFramebuffer(GL_FRAMEBUFFER, bound);
    for (size_t at = 0; at < sizeof pixels; at++) digest = digest * 31 + (at % 4 == 3 ? 0 : pixels[at]);
    printf("%08x\n", digest);
    present();
}
