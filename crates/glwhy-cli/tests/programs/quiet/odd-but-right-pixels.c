/* Glyphs whose rows are padded with whatever the heap held, a glow whose formula overshoots, a shadow drawn with the
 * black of an alpha texture, bytes that a shader scales by itself, and pixels after a word that looks like malloc's. */
#include "example.h"

int main(void) {
    start(COMPAT_21);
    const GLubyte dot[] = {0x87, 0x97, 0x5f, 0x32, 0xab, 0xc0, 0, 0};
    const GLubyte letter[] = {0x77, 0x87, 0, 0, 0x73, 0x87, 0, 0, 0x77, 0x87, 0, 0, 0x74, 0x87, 0x65, 0,
                              0x77, 0x89, 0, 0, 0x9c, 0x87, 0x6f, 0, 0x69, 0xcc, 0x0b, 0x1b, 0xea, 0x87, 0x76, 0};
    float glow[64];
    for (int at = 0; at < 64; at++) glow[at] = 1.3f - at / 21.0f;
    texture_2d(8, 8);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 8, 8, 0, GL_LUMINANCE, GL_FLOAT, glow);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_ALPHA, 2, 2, 0, GL_ALPHA, GL_UNSIGNED_BYTE, dot);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_ALPHA, 6, 4, 0, GL_ALPHA, GL_UNSIGNED_BYTE, letter);
    struct {
        _Alignas(16) GLuint64 before[2];
        GLubyte texels[192];
    } white = {{0, 33}, {0}};
    memset(white.texels, 255, sizeof white.texels);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGB, 2, 2, 2, 0, GL_RGB, GL_UNSIGNED_BYTE, white.texels);
    triangle();
    GLuint shadow = use_textured(), scaled = use_colour("uniform vec4 tint;", "tint / (15.0 * 17.0)");
    glUniform4f(glGetUniformLocation(scaled, "tint"), 255, 128, 32, 255);
    EACH_FRAME {
        glUseProgram(shadow), glDrawArrays(GL_TRIANGLES, 0, 3);
        glUseProgram(scaled), glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}
