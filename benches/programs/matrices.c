/* Fixed function at 1920 x 1080: 2,000 small triangles a frame, each placed with the matrix stack.
 *
 *   ./matrices FRAMES
 */
#include "case.h"

int main(int count, char **arguments) {
    static const float corners[] = {0, 0, 1, 0, 0, 1};
    start(COMPAT_21);
    surface = eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, 1920, EGL_HEIGHT, 1080, EGL_NONE});
    if (!eglMakeCurrent(display, surface, surface, context)) give_up("eglMakeCurrent");
    glViewport(0, 0, 1920, 1080);
    glVertexPointer(2, GL_FLOAT, 0, corners);
    glEnableClientState(GL_VERTEX_ARRAY);
    for (int frame = 0; frame < (count > 1 ? atoi(arguments[1]) : 100); frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glLoadIdentity();
        for (int at = 0; at < 2000; at++) {
            glPushMatrix();
            glTranslatef(at * 37 % 499 / 263.0f - 0.95f, at * 101 % 487 / 263.0f - 0.95f, 0);
            glRotatef(at + frame, 0, 0, 1);
            glScalef(0.01f, 0.02f, 1);
            glDrawArrays(GL_TRIANGLES, 0, 3);
            glPopMatrix();
        }
        eglSwapBuffers(display, surface);
    }
    return 0;
}
