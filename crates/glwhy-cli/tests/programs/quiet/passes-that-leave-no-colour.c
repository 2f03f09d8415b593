/* Habits of text and vector libraries, and of games with mirrors. */
#include "example.h"

static void square(float half) { glRectf(-half, -half, half, half); }

/* Text gets a depth pass after its colour, also where the depth test is off. */
static void text_in_two_passes(void) {
    glDepthMask(GL_FALSE), square(0.5f);
    glColorMask(0, 0, 0, 0), glDepthMask(GL_TRUE), square(0.5f), glColorMask(1, 1, 1, 1);
}

/* The stencil is cleared only within a path's bounds, and the path is covered with the scissor test off. */
static void clipped_path(void) {
    glEnable(GL_SCISSOR_TEST), glScissor(8, 8, 48, 48), glClear(GL_STENCIL_BUFFER_BIT), glEnable(GL_STENCIL_TEST);
    glColorMask(0, 0, 0, 0), glStencilFunc(GL_ALWAYS, 0, 255), glStencilOp(GL_KEEP, GL_KEEP, GL_INCR), square(0.5f);
    glDisable(GL_SCISSOR_TEST), glColorMask(1, 1, 1, 1);
    glStencilFunc(GL_NOTEQUAL, 0, 255), glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP), square(0.75f);
}

/* A mirror is drawn for its stencil, and its colour is cleared away. */
static void mirror(void) {
    glClear(GL_STENCIL_BUFFER_BIT);
    glEnable(GL_STENCIL_TEST), glStencilFunc(GL_ALWAYS, 1, 255), glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE), square(0.5f);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glStencilFunc(GL_EQUAL, 1, 255), glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP), square(0.75f);
}

/* A strip of glyphs goes into a texture in tiles, and its coordinates are the first that the program gives. */
static void glyphs(void) {
    GLuint strip[128 * 16];
    for (int at = 0; at < 128 * 16; at++) strip[at] = at / 128 > 8 && (at % 128 * 7 + at / 128 * 13) % 5 < 2 ? ~0u : 0;
    glBegin(GL_POINTS), glVertex2f(0, 0), glEnd();
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 128);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 64, 32, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    for (int tile = 0; tile < 2; tile++)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, tile * 16, 64, 16, GL_RGBA, GL_UNSIGNED_BYTE, strip + tile * 64);
    glEnable(GL_TEXTURE_2D), glBegin(GL_TRIANGLES);
    for (int corner = 0; corner < 3; corner++) glTexCoord2f(corner & 1, corner / 2), glVertex2f(corner & 1, corner / 2);
    glEnd();
}

int main(void) {
    void (*const habits[])(void) = {text_in_two_passes, clipped_path, mirror};
    for (int at = 0; at < 3; at++) {
        start(COMPAT_21);
        for (int frame = 0; frame < 70; frame++, present()) glClear(GL_COLOR_BUFFER_BIT), habits[at]();
        finish();
    }
    start(COMPAT_21);
    glBindTexture(GL_TEXTURE_2D, 1);
    glyphs();
    present();
    return finish();
}
