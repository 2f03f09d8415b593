/* A correct program that draws with many different shader programs in each frame.
 *
 *   ./programs COUNT FRAMES safe|risky
 *
 * It prints its worst frame after the first in milliseconds of CPU time, its peak memory in KiB, and the most shader
 * programs that anyone else made in one frame. Mesa hands out names in order, three for a program of two shaders.
 */
#include "case.h"

static const char *VERTEX = "#version 330 core\n"
                            "out vec3 normal;\n"
                            "void main() {\n"
                            "    normal = vec3(gl_VertexID % 2, gl_VertexID / 2, 1.0);\n"
                            "    gl_Position = vec4(normal.xy, 0.0, 1.0);\n"
                            "}\n";
static const char *FRAGMENT = "#version 330 core\n"
                              "in vec3 normal;\n"
                              "out vec4 colour;\n"
                              "void main() { colour = vec4(%s * 0.%03d1 + 0.2, 1.0); }\n";

int main(int argc, char **argv) {
    if (argc < 4) return 2;
    const int count = atoi(argv[1]), frames = atoi(argv[2]);
    GLuint array, *all = calloc(count, sizeof *all);
    start(CORE_33);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    for (int at = 0; at < count; at++) {
        char text[256];
        snprintf(text, sizeof text, FRAGMENT, strcmp(argv[3], "safe") ? "normalize(normal)" : "abs(normal)", at);
        all[at] = program(VERTEX, text);
    }

    double worst = 0;
    GLuint last_name = glCreateProgram(), most_made = 0;
    for (int frame = 0; frame < frames; frame++) {
        const double before = seconds(CLOCK_PROCESS_CPUTIME_ID);
        glClear(GL_COLOR_BUFFER_BIT);
        for (int at = 0; at < count; at++) {
            glUseProgram(all[at]);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        present();
        const double spent = seconds(CLOCK_PROCESS_CPUTIME_ID) - before;
        if (frame > 0 && spent > worst) worst = spent;
        const GLuint name = glCreateProgram(), made = (name - last_name - 1) / 3;
        glDeleteProgram(name);
        if (made > most_made) most_made = made;
        last_name = name;
    }
    const long peak = peak_kib();
    const int status = glGetError() || finish();
    printf("%.3f %ld %u\n", worst * 1e3, peak, most_made);
    return status;
}
