/* An old program picks its own texture names, and uses a name again after deleting its texture. */
#include "example.h"

static void load(GLuint name) {
    static const GLubyte texel[4] = {255, 128, 0, 255};
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texel);
}

int main(void) {
    start(COMPAT_21);
    GLuint chosen = 1024, generated;
    glGenTextures(1, &generated);
    glEnable(GL_TEXTURE_2D);
    EACH_FRAME {
        for (int i = 0; i < 2; i++) {
            GLuint name = i ? chosen : generated;
            load(name);
            glRectf(i - 1, -1, i, 1);
            glDeleteTextures(1, &name);
        }
    }
    return 0;
}
