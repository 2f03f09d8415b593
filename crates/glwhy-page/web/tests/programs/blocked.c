/* Draws that are stopped at different stages, each in a debug group that says how. */
#include "example.h"

static const char *HALVED = "#version 330\nin vec2 uv; out vec4 colour; void main() { if (uv.x < 0.5) discard; colour = vec4(1); }";

static void draw(const char *name) {
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glPopDebugGroup();
}

static void clear(void) { glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT); }

static void draw_with(GLenum capability, const char *name) {
    clear();
    glEnable(capability);
    draw(name);
    glDisable(capability);
}

int main(void) {
    static const GLubyte dot_beside_triangle[128] = {[9] = 2};
    GLuint query;
    start(COMPAT_45);
    triangle();
    const GLuint flat = render_target(SIZE, SIZE);
    const GLuint plain = use_plain(), halved = program(VERTEX, HALVED);
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glEndQuery(GL_SAMPLES_PASSED);
    glPolygonStipple(dot_beside_triangle);
    glEnable(GL_DEPTH_TEST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    EACH_FRAME {
        draw("plain");
        draw("hidden");
        glViewport(2 * SIZE, 0, SIZE, SIZE);
        draw("off screen");
        glViewport(0, 0, SIZE, SIZE);
        glScissor(0, 0, 2, 2);
        draw_with(GL_SCISSOR_TEST, "scissor");
        glScissor(0, 0, 28, SIZE);
        glUseProgram(halved);
        draw_with(GL_SCISSOR_TEST, "discarded in the scissor box");
        glUseProgram(plain);
        draw_with(GL_POLYGON_STIPPLE, "stipple");
        clear();
        glBeginConditionalRender(query, GL_QUERY_WAIT);
        draw("conditional");
        glEndConditionalRender();
        glColorMask(0, 0, 0, 0), glDepthMask(0);
        draw("masked");
        glColorMask(1, 1, 1, 1), glDepthMask(1);
        glBindFramebuffer(GL_FRAMEBUFFER, flat);
        clear();
        glDepthFunc(GL_NEVER);
        draw("no depth buffer");
        glDepthFunc(GL_LESS);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
    }
    return 0;
}
