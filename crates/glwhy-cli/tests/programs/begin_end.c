/* The stretches in which glGetError may not be called, or calls do not run. */
#include "example.h"

static void corners(void) {
    glVertex2f(-1, -1);
    glVertex2f(1, -1);
    glVertex2f(0, 1);
}

int main(int argc, char **argv) {
    const char *which = argv[1];
    start(COMPAT_21);
    if (!strcmp(which, "correct")) {
        const GLuint lists = glGenLists(2);
        glNewList(lists, GL_COMPILE);
        glBegin(GL_TRIANGLES);
        glEndList();
        glNewList(lists + 1, GL_COMPILE);
        glEnd();
        glEndList();
        EACH_FRAME {
            glCallList(lists);
            corners();
            glCallList(lists + 1);
            glBegin(GL_TRIANGLES);
            corners();
            glEnd();
        }
    } else if (!strcmp(which, "inside")) {
        glBegin(GL_TRIANGLES);
        corners();
        glLineWidth(2.0f); // inside
        corners();
        glEnd();
    } else if (!strcmp(which, "mode")) {
        glBegin(GL_LINE); // mode
        corners();
        glEnd();
    } else if (!strcmp(which, "listed")) {
        glNewList(1, GL_COMPILE);
        glEnable(0x1234);
        glEndList();
        printf("compiled 0x%x\n", glGetError());
        glCallList(1); // listed
    }
    printf("error 0x%x\n", glGetError());
    return finish();
}
