/* Two framebuffers share a depth buffer that only one clears, and the result is read back, never shown. */
#include "example.h"

int main(void) {
    start(CORE_33);
    GLuint depth, targets[2];
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, SIZE, SIZE);
    for (int at = 0; at < 2; at++) {
        targets[at] = render_target(SIZE, SIZE);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    }
    use_plain();
    triangle();
    glEnable(GL_DEPTH_TEST);
    for (int frame = 0; frame < 5; frame++) {
        unsigned char pixel[4];
        glBindFramebuffer(GL_FRAMEBUFFER, targets[0]);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glBindFramebuffer(GL_FRAMEBUFFER, targets[1]);
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glReadPixels(SIZE / 2, SIZE / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
        present();
    }
}
