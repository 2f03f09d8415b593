/* The first two chapters of any tutorial, done right. */
#include "example.h"

int main(void) {
    start(CORE_33);
    triangle();
    use_textured();
    texture_2d(4, 4);
    EACH_FRAME {
        glDrawArrays(GL_TRIANGLES, 0, 3);
        print_centre();
    }
    return finish();
}
