/* Each shader reads only the part of its block that is written, and that is a number. */
#include "example.h"

enum { NO_NAN = -1 };

/* The block's words from `first` to before `end` are written, and word `nan` has every bit set. */
static void draw(const char *declarations, const char *statements, int first, int end, int nan) {
    char fragment[512];
    uint32_t words[32];
    for (int at = 0; at < 32; at++) words[at] = at == nan ? 0xFFFFFFFF : 0x3F000000;
    snprintf(fragment, sizeof fragment,
             "#version 330 core\n in vec2 uv; out vec4 colour; struct Light { vec4 tint, way; };"
             "layout(std140) uniform Block %s void main() { %s }", declarations, statements);
    use(VERTEX, fragment);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer(GL_UNIFORM_BUFFER, sizeof words, NULL));
    glBufferSubData(GL_UNIFORM_BUFFER, 4 * first, 4 * (end - first), words + first);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    present();
}

int main(void) {
    start(CORE_33);
    triangle();
    draw("{ Light sun, sky; };", "colour = sun.tint * sun.way + sky.tint;", 0, 12, NO_NAN);
    draw("{ vec4 a, tint; } block;", "vec4 tint = block.a; colour = tint;", 0, 4, NO_NAN);
    draw("{ vec4 palette[8]; };", "colour = palette[3];", 12, 16, NO_NAN);
    draw("{ vec4 palette[4]; };", "colour = vec4(0); for (int i = 1; i < 4; i++) colour += palette[i];", 4, 16, NO_NAN);
    draw("{ vec4 a, fog; };", "colour = a; if (a.x > 1.0 && uv.x > fog.x) discard;", 0, 4, NO_NAN);
    draw("{ mat4 m; };", "colour = m[3];", 12, 16, NO_NAN);
    draw("{ vec4 a, b; }; vec4 f(float x) { return b * x; } vec4 f() { return a; }", "colour = f();", 0, 4, NO_NAN);
    draw("{ vec4 a; };", "colour = vec4(a.xyz, 1);", 0, 4, 3);
    draw("{ vec4 a; };", "colour = vec4(a.xyz, floatBitsToInt(a.w) < 0);", 0, 4, 3);
    draw("{ vec4 a; float limit; };", "colour = a; if (!isnan(limit)) colour.r = limit;", 0, 8, 4);
    return finish();
}
