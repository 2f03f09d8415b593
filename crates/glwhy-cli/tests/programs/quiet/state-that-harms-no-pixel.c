/* State that looks like a mistake, where no pixel is at stake. */
#include "example.h"

int main(void) {
    start(COMPAT_21);
    glClear(GL_COLOR_BUFFER_BIT);
    present();

    /* A default for decals, which come later. */
    glEnable(GL_DEPTH_TEST), glPolygonOffset(-1, -4);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glRectf(-0.8f, -0.2f, 0.8f, 0.2f);

    /* With no light on: a mask in the stencil buffer, and a line of no length that only flushes an engine's state. */
    glDisable(GL_DEPTH_TEST), glEnable(GL_LIGHTING), glNormal3f(0, 0, 1);
    glEnable(GL_STENCIL_TEST), glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE), glColorMask(0, 0, 0, 0);
    glRectf(-0.5f, -0.5f, 0.5f, 0.5f);
    glDisable(GL_STENCIL_TEST), glColorMask(1, 1, 1, 1);
    glBegin(GL_LINES), glVertex2f(0, 0), glVertex2f(0, 0), glEnd();
    glDisable(GL_LIGHTING);

    /* Positions serve as texture coordinates, and another mesh of that size is loaded ahead. */
    GLuint floor = buffer(GL_ARRAY_BUFFER, 24, (float[]){-1, -1, 1, -1, 0, 1});
    buffer(GL_ARRAY_BUFFER, 24, (float[]){-1, 0, 1, 0, 0, 1});
    texture_2d(4, 4), glEnable(GL_TEXTURE_2D);
    glBindBuffer(GL_ARRAY_BUFFER, floor);
    glVertexPointer(2, GL_FLOAT, 0, NULL), glTexCoordPointer(2, GL_FLOAT, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY), glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    present();
}
