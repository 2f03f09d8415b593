/* One pair of shaders serves GL and ES, so macros stand for their qualifiers and types. */
#include "example.h"

#define PRELUDE                                                         \
    "#version 120\n"                                                    \
    "#if defined(GL_ES) && defined(GL_FRAGMENT_PRECISION_HIGH)\n"       \
    "#define HIGHP highp\n"                                             \
    "#else\n"                                                           \
    "#define HIGHP\n"                                                   \
    "#endif\n"                                                          \
    "#define COLOUR vec4\n"

int main(void) {
    start(COMPAT_21);
    triangle();
    use(PRELUDE "attribute vec2 position;\nvarying vec2 uv;\nvarying HIGHP COLOUR tint;\n"
                "void main() { uv = position; tint = vec4(1.0); gl_Position = vec4(position, 0.0, 1.0); }\n",
        PRELUDE "varying HIGHP vec2 uv;\nvarying COLOUR tint;\n"
                "void main() { gl_FragColor = tint * vec4(uv * vec2(0.5) + 0.5, 0.0, 1.0); }\n");
    EACH_FRAME glDrawArrays(GL_TRIANGLES, 0, 3);
    return finish();
}
