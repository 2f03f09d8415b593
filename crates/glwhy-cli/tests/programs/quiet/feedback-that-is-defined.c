/* Draws read their own target in the ways that GL 4.5 defines. */
#include "example.h"

static void use_reading(const char *colour) { use_colour("uniform sampler2D picture;", colour); }

int main(void) {
    start(CORE_45);
    triangle();
    render_target(SIZE, SIZE);
    use_reading("0.5 * texelFetch(picture, ivec2(gl_FragCoord.xy), 0)");
    glDrawArrays(GL_TRIANGLES, 0, 3);

    /* The triangle does not reach the top row. */
    render_target(SIZE, SIZE);
    use_reading("0.5 * texelFetch(picture, ivec2(gl_FragCoord.x, 63), 0)");
    glDrawArrays(GL_TRIANGLES, 0, 3);

    render_target(SIZE, SIZE);
    use_reading("0.5 * texture(picture, uv)");
    for (int pass = 0; pass < 3; pass++) {
        eglGetProcAddress("glTextureBarrierNV")();
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    print_centre();
    return finish();
}
