/* The window is drawn for picking, read and cleared; of a card's two sides one is always culled; a ball leaves. */
#include "example.h"

int main(void) {
    start(COMPAT_21);
    glEnable(GL_CULL_FACE);
    glEnable(GL_DEPTH_TEST);
    for (int frame = 0; frame < 8; frame++) {
        unsigned char picked[4];
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glLoadIdentity();
        glColor3f(0, 0, 1), glRectf(-0.5f, -0.5f, 0.5f, 0.5f);
        glReadPixels(SIZE / 2, SIZE / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, picked);

        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glTranslatef(0.5f * (float)frame, 0, 0);
        glColor3f(1, 1, 0), glRectf(-0.5f, -0.5f, 0.5f, 0.5f);
        glRotatef(180, 0, 1, 0);
        glColor3f(1, 0, 0), glRectf(-0.5f, -0.5f, 0.5f, 0.5f);
        present();
    }
}
