/* Fixed function: a lit pyramid in a display list, a textured floor in fog, and an overlay. */
#include "scene.h"

static void pyramid(void) {
    glBegin(GL_TRIANGLES);
    for (int side = 0; side < 4; side++) {
        const float from = side * 1.5708f, to = from + 1.5708f, middle = from + 0.7854f;
        glNormal3f(0.9f * sinf(middle), 0.44f, 0.9f * cosf(middle));
        glVertex3f(0.0f, 1.4f, 0.0f);
        glVertex3f(sinf(from), 0.0f, cosf(from));
        glVertex3f(sinf(to), 0.0f, cosf(to));
    }
    glEnd();
}

static void floor_quad(void) {
    glBegin(GL_QUADS); // floor
    glColor3f(0.6f, 0.9f, 0.6f);
    glTexCoord2f(0.0f, 0.0f);
    glVertex3f(-4.0f, 0.0f, 4.0f);
    glTexCoord2f(3.0f, 0.0f);
    glVertex3f(4.0f, 0.0f, 4.0f);
    glTexCoord2f(3.0f, 3.0f);
    glVertex3f(4.0f, 0.0f, -4.0f);
    glTexCoord2f(0.0f, 3.0f);
    glVertex3f(-4.0f, 0.0f, -4.0f);
    glEnd();
}

int main(void) {
    static const GLubyte checks[] = {255, 255, 255, 255, 90, 90, 90, 255, 90, 90, 90, 255, 255, 255, 255, 255};
    static const float arrow[] = {4.0f, 4.0f, 20.0f, 10.0f, 4.0f, 16.0f};
    GLuint tiles;
    start(COMPAT_21);
    glGenTextures(1, &tiles);
    glBindTexture(GL_TEXTURE_2D, tiles);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, checks);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    const GLuint list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    pyramid();
    glEndList();
    glEnable(GL_LIGHT0);
    glEnable(GL_NORMALIZE);
    glLightfv(GL_LIGHT0, GL_DIFFUSE, (float[]){1.0f, 0.9f, 0.7f, 1.0f});
    glFogf(GL_FOG_DENSITY, 0.08f);
    glFogfv(GL_FOG_COLOR, (float[]){0.5f, 0.6f, 0.8f, 1.0f});
    glClearColor(0.5f, 0.6f, 0.8f, 1.0f);
    for (int frame = 0; frame < FRAMES; frame++) {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glMatrixMode(GL_PROJECTION);
        glLoadIdentity();
        glFrustum(-0.5, 0.5, -0.5, 0.5, 1.0, 20.0);
        glMatrixMode(GL_MODELVIEW);
        glLoadIdentity();
        glTranslatef(0.0f, -0.5f, -6.0f);
        glRotatef(25.0f, 1.0f, 0.0f, 0.0f);
        glLightfv(GL_LIGHT0, GL_POSITION, (float[]){0.5f, 1.0f, 0.8f, 0.0f});
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_FOG);

        glEnable(GL_TEXTURE_2D);
        floor_quad();
        glDisable(GL_TEXTURE_2D);

        glEnable(GL_LIGHTING);
        glPushMatrix();
        glTranslatef(-0.8f, 0.0f, 1.0f);
        glRotatef(20.0f + 5.0f * frame, 0.0f, 1.0f, 0.0f);
        glMaterialfv(GL_FRONT, GL_DIFFUSE, (float[]){0.9f, 0.3f, 0.2f, 1.0f});
        pyramid();
        glPopMatrix();
        glTranslatef(0.9f, 0.0f, -1.0f);
        glScalef(1.5f, 1.5f, 1.5f);
        glMaterialfv(GL_FRONT, GL_DIFFUSE, (float[]){0.2f, 0.4f, 0.9f, 1.0f});
        glCallList(list);
        glDisable(GL_LIGHTING);

        glDisable(GL_DEPTH_TEST);
        glDisable(GL_FOG);
        glMatrixMode(GL_PROJECTION);
        glLoadIdentity();
        glOrtho(0.0, SIZE, 0.0, SIZE, -1.0, 1.0);
        glMatrixMode(GL_MODELVIEW);
        glLoadIdentity();
        glColor3f(1.0f, 1.0f, 0.2f);
        glEnableClientState(GL_VERTEX_ARRAY);
        glVertexPointer(2, GL_FLOAT, 0, arrow);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glRectf(40.0f, 54.0f, 60.0f, 60.0f);
        show();
    }
    return finish();
}
