/* Uploads whose layout is unusual but right: padded rows, parts of a sheet, floats packed into bytes, and noise. */
#include "example.h"

static void upload(GLenum internal, int width, int height, GLenum format, GLenum type, const void *pixels) {
    texture_2d(1, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, internal, width, height, 0, format, type, pixels);
}

/* A BMP's rows, padded to 4 bytes with `filler`, or with rubbish if that is negative. */
static void padded_rows(int width, int filler) {
    const int stride = (width * 3 + 3) / 4 * 4, height = 9;
    GLubyte *pixels = malloc(stride * height);
    for (int i = 0; i < stride * height; i++) {
        const int x = i % stride, y = i / stride;
        pixels[i] = x < width * 3 ? (x % 3) * 90 + x / 3 * 4 + y : filler < 0 ? rand() : filler;
    }
    upload(GL_RGB8, width, height, GL_BGR, GL_UNSIGNED_BYTE, pixels);
    glReadPixels(0, 0, width, height, GL_BGR, GL_UNSIGNED_BYTE, pixels);
    free(pixels);
}

int main(void) {
    start(CORE_33);
    padded_rows(5, 0);
    padded_rows(6, 0xEE);
    padded_rows(7, -1);

    static GLuint sheet[32 * 32];
    for (int i = 0; i < 32 * 32; i++) sheet[i] = 0xFF000000u | (i / 32 * 8);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 32);
    upload(GL_RGBA8, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, sheet);
    upload(GL_RGBA8, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, sheet + 8);
    upload(GL_RGBA8, 4, 16, GL_RGBA, GL_UNSIGNED_BYTE, sheet + 16);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);

    GLfloat numbers[64];
    for (int i = 0; i < 64; i++) numbers[i] = i / 64.0f;
    upload(GL_RGBA8, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, numbers);
    upload(GL_RGBA8, 4, 4, GL_RGBA, GL_FLOAT, numbers);

    GLubyte bytes[16 * 16 * 4];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = rand();
    upload(GL_RGBA8, 16, 16, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    upload(GL_RGBA8_SNORM, 16, 16, GL_RGBA, GL_BYTE, bytes);
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = i / 3 % 2 * 255;
    upload(GL_RGB8, 16, 16, GL_RGB, GL_UNSIGNED_BYTE, bytes);
    return finish();
}
