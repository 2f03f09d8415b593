/* Flat draws whose shader reads gl_FragCoord, which Mesa turns upside down in a window and not in a scratch target. The
 * depth test, with no depth buffer, invites experiments before the arrays are drawn and after glEnd. */
#include "example.h"

int main(void) {
    static unsigned char bytes[4 * SIZE * SIZE];
    start_with(COMPAT_21, 0);
    triangle();
    use("void main() { gl_Position = gl_Vertex; }", "void main() { gl_FragColor = vec4(gl_FragCoord.y < 20.0); }");
    glEnable(GL_DEPTH_TEST);
    EACH_FRAME {
        for (int draw = 0; draw < 2 && frame < 3; draw++) glDrawArrays(GL_TRIANGLES, 0, 3);
        glBegin(GL_TRIANGLES), glVertex2f(-1, -1), glVertex2f(1, -1), glVertex2f(-1, 1), glEnd();
        glClear(GL_DEPTH_BUFFER_BIT);
        glRectf(-1, -1, 0, 1);
        glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
        printf("bottom %d top %d\n", bytes[0], bytes[4 * SIZE * (SIZE - 1)]);
    }
}
