/* Textures that one line makes, draws or deletes.
 *
 *   flat K           three objects, of which the K-th has a texture without mipmaps; 0 for none
 *   switched K       the same, with a shader that reads under a condition, and a uniform that is 0 for one object
 *   streamed MS AT   120 frames of MS milliseconds; the second object's texture gets its pixels in frame AT
 *   deleted N        deletes N textures, and binds the first
 */
#include "example.h"
#include <unistd.h>

enum { OBJECTS = 3 };

static GLint shine = -1;

static void give_pixels(GLuint texture, int has_mipmaps) {
    GLuint pixels[16];
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, memset(pixels, 200, sizeof pixels));
    if (has_mipmaps) glGenerateMipmap(GL_TEXTURE_2D);
}

static void draw_side_by_side(const GLuint *textures) {
    glClear(GL_COLOR_BUFFER_BIT);
    for (int at = 0; at < OBJECTS; at++) {
        glViewport(at * (SIZE / OBJECTS), 0, SIZE / OBJECTS, SIZE);
        glBindTexture(GL_TEXTURE_2D, textures[at]);
        if (shine >= 0) glUniform1f(shine, 0.1f * at);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    present();
}

int main(int argc, char **argv) {
    const int number = atoi(argv[2]), count = strcmp(argv[1], "deleted") ? OBJECTS : number;
    GLuint *textures = calloc(count, sizeof *textures);
    start(CORE_33);
    if (!strcmp(argv[1], "switched")) {
        const GLuint made = use_colour("uniform sampler2D picture; uniform bool has_picture; uniform float shine;",
                                       "(has_picture ? texture(picture, uv) : vec4(1.0)) * (1.0 + uv.x * shine)");
        glUniform1i(glGetUniformLocation(made, "has_picture"), GL_TRUE);
        shine = glGetUniformLocation(made, "shine");
    } else {
        use_textured();
    }
    triangle();
    glGenTextures(count, textures);
    if (!strcmp(argv[1], "flat") || !strcmp(argv[1], "switched")) {
        for (int at = 0; at < count; at++) give_pixels(textures[at], at + 1 != number);
        for (int frame = 1; frame <= 20; frame++) draw_side_by_side(textures);
    } else if (!strcmp(argv[1], "streamed")) {
        give_pixels(textures[0], 1), give_pixels(textures[2], 1);
        for (int frame = 1; frame <= 120; frame++) {
            if (frame == atoi(argv[3])) give_pixels(textures[1], 1);
            draw_side_by_side(textures);
            usleep(number * 1000);
        }
    } else {
        for (int at = 0; at < count; at++) give_pixels(textures[at], 1);
        for (int at = 0; at < count; at++) glDeleteTextures(1, &textures[at]); // deleted here
        glBindTexture(GL_TEXTURE_2D, textures[0]);
    }
    return finish();
}
