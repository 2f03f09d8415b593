/* Fixed-function habits that look like mistakes: a matrix that accumulates a small step, a lit scene with an unlit
 * coloured overlay, coordinates on an untextured shape, a projection that is set twice, and a push that spans frames. */
#include "example.h"

static void resize(void) {
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glOrtho(-2, 2, -2, 2, -1, 1);
    glMatrixMode(GL_MODELVIEW);
}

static void shape(void) {
    glBegin(GL_TRIANGLES);
    glNormal3f(0, 0, 1);
    for (int i = 0; i < 3; i++) glTexCoord2f(i % 2, i / 2), glVertex2f(i % 2, i / 2);
    glEnd();
}

int main(void) {
    start(COMPAT_21);
    resize();
    resize();
    texture_2d(4, 4);
    glEnable(GL_LIGHT0);
    glPushAttrib(GL_ENABLE_BIT);
    EACH_FRAME {
        glTranslatef(0.01f, 0, 0);
        glEnable(GL_LIGHTING);
        glDisable(GL_TEXTURE_2D);
        shape();
        glDisable(GL_LIGHTING);
        glEnable(GL_TEXTURE_2D);
        glColor3f(1, 0.5f, 0);
        shape();
    }
    glPopAttrib();
    return 0;
}
