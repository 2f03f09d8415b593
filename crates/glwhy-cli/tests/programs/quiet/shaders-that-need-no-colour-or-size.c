/* A fragment output that depth passes leave unwritten, and an ES vertex shader with no point size that draws no point
 * on screen. */
#include "example.h"

#define PLACE "#version 300 es\nlayout(location = 0) in vec4 position;\nvoid main() { gl_Position = position; }"
#define COLOUR "#version 300 es\nout lowp vec4 colour;\n"

int main(void) {
    start(ES_30);
    triangle();
    const GLuint depth = program(PLACE, COLOUR "void main() {}");
    const GLuint lit = program(PLACE, COLOUR "void main() { colour = vec4(1.0, 0.5, 0.0, 1.0); }");
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    EACH_FRAME {
        glUseProgram(depth);
        glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        /* The next draw paints over this one. */
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glUseProgram(lit);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    return finish();
}
