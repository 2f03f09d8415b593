/* The picture is loaded in the background, so the first frames are drawn with no texture bound. */
#include "example.h"

int main(void) {
    start(CORE_33);
    triangle();
    use_textured();
    for (int frame = 0; frame < 8; frame++) {
        if (frame == 2) texture_2d(4, 4);
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        present();
    }
    return finish();
}
