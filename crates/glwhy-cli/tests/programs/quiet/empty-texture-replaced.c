/* An empty texture stands in until the loader hands over another. */
#include "example.h"

int main(void) {
    GLuint texture;
    start(CORE_33);
    triangle();
    use_textured();
    glGenTextures(1, &texture);
    for (int frame = 0; frame < 70; frame++) {
        if (frame == 60) texture = texture_2d(4, 4);
        glClear(GL_COLOR_BUFFER_BIT);
        glBindTexture(GL_TEXTURE_2D, texture);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        present();
    }
    return finish();
}
