/* A last mipmap whose padding holds rubbish, lighting with no light under a decal, and a mirrored card that is turned away
 * by a front face chosen for it. Lines that are drawn twice, in two colours. A list that only sets a light
 * and a picking pass, both while the window still holds the last picture. */
#include "example.h"

int main(void) {
    start(COMPAT_21);
    texture_2d(1, 4);
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 2, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE, (GLubyte[]){90, 91, 7, 230, 200});
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_DECAL);
    glEnable(GL_TEXTURE_2D);
    glEnable(GL_LIGHTING);
    glTexCoord2f(0.5f, 0.5f);
    EACH_FRAME { glRectf(0.1f, -0.5f, 0.9f, 0.5f); }
    finish();

    start(COMPAT_21);
    glEnable(GL_CULL_FACE);
    EACH_FRAME {
        for (int side = 0; side < 2; side++) {
            glLoadIdentity();
            glScalef(side ? -1 : 1, 1, 1);
            glFrontFace(GL_CCW);
            glRectf(0.1f, -0.5f, 0.9f, 0.5f);
        }
    }
    finish();

    start(COMPAT_21);
    glEnable(GL_DEPTH_TEST);
    EACH_FRAME {
        glClear(GL_DEPTH_BUFFER_BIT);
        glColor3f(1, 1, 1), glBegin(GL_LINES), glVertex2f(-0.9f, 0.1f), glVertex2f(0.9f, 0.3f), glEnd();
        glColor3f(0, 0, 1), glBegin(GL_LINES), glVertex2f(-0.9f, 0.1f), glVertex2f(0.9f, 0.3f), glEnd();
    }
    finish();

    start(COMPAT_21);
    GLuint hits[16];
    glSelectBuffer(16, hits);
    glNewList(1, GL_COMPILE), glLightf(GL_LIGHT0, GL_SPOT_EXPONENT, 2), glEndList();
    for (int frame = 0; frame < FRAMES; frame++) {
        glCallList(1);
        glRenderMode(GL_SELECT), glRectf(-0.5f, -0.5f, 0.5f, 0.5f), glRenderMode(GL_RENDER);
        glClear(GL_COLOR_BUFFER_BIT);
        glRectf(-0.5f, -0.5f, 0.5f, 0.5f);
        present();
    }
    return finish();
}
