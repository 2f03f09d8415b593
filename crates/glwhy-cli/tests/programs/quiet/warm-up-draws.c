/* A scene graph draws its text once before the first frame, to make the driver compile it. The frames that follow have
 * more suspect draws than the experiments can reach. */
#include "example.h"

int main(void) {
    start(CORE_33);
    triangle();
    GLuint plain = use_plain();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glColorMask(0, 0, 0, 0), glDrawArrays(GL_TRIANGLES, 0, 3), glColorMask(1, 1, 1, 1);
    GLuint hidden = use_colour("", "vec4(0.0, 1.0, 0.0, 0.5)");
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    EACH_FRAME {
        glDisable(GL_BLEND), glUseProgram(plain), glDrawArrays(GL_TRIANGLES, 0, 3);
        glEnable(GL_BLEND), glUseProgram(hidden);
        for (int layer = 0; layer < 60; layer++) glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}
