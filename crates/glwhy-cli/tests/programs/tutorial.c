/* A correct program in the style of a tutorial: two textured meshes are drawn into a framebuffer, which is then shown.
 * Tests plant one mistake in it, so each GL call stands on a line of its own. */
#include "example.h"

#ifndef API
#define API CORE_33
#endif

static const char *MESH_VERTEX =
    "#version 330 core\n"
    "layout(location = 0) in vec2 position;\n"
    "layout(location = 1) in vec2 coordinate;\n"
    "out vec2 uv;\n"
    "void main() { uv = coordinate; gl_Position = vec4(position, 0.0, 1.0); }\n";
static const char *MESH_FRAGMENT =
    "#version 330 core\n"
    "uniform sampler2D picture;\n"
    "in vec2 uv;\n"
    "out vec4 colour;\n"
    "void main() { colour = texture(picture, uv); }\n";

static const float WALL[] = {-0.9f, -0.9f, 0, 0, 0.2f, -0.9f, 1, 0, 0.2f, 0.2f, 1, 1, -0.9f, 0.2f, 0, 1};
static const GLuint WALL_INDICES[] = {0, 1, 2, 0, 2, 3};
static const float ROOF[] = {0.3f, 0.3f, 0, 0, 0.9f, 0.3f, 1, 0, 0.6f, 0.9f, 0.5f, 1};
static const float SCREEN[] = {-1, -1, 0, 0, 1, -1, 1, 0, -1, 1, 0, 1, -1, 1, 0, 1, 1, -1, 1, 0, 1, 1, 1, 1};
static const GLuint BRICKS[] = {0xFF2020C0, 0xFF4040FF, 0xFF4040FF, 0xFF2020C0};
static const GLuint TILES[] = {0xFF20C020, 0xFF40FF40, 0xFF40FF40, 0xFF20C020};

static GLuint wall_array, wall_buffer, wall_indices, roof_array, roof_buffer, screen_array, screen_buffer;
static GLuint bricks, tiles, scene, scene_colour, scene_depth;

int main(void) {
    start(API);
    GLuint textured = program(MESH_VERTEX, MESH_FRAGMENT);

    glGenVertexArrays(1, &wall_array);
    glGenBuffers(1, &wall_buffer);
    glGenBuffers(1, &wall_indices);
    glBindVertexArray(wall_array); // set up
    glBindBuffer(GL_ARRAY_BUFFER, wall_buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof WALL, WALL, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, wall_indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof WALL_INDICES, WALL_INDICES, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 16, (void *)0); // wall
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 16, (void *)8);
    glEnableVertexAttribArray(1);

    glGenVertexArrays(1, &roof_array);
    glGenBuffers(1, &roof_buffer);
    glBindVertexArray(roof_array); // set up
    glBindBuffer(GL_ARRAY_BUFFER, roof_buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof ROOF, ROOF, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 16, (void *)0); // roof
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 16, (void *)8);
    glEnableVertexAttribArray(1);

    glGenVertexArrays(1, &screen_array);
    glGenBuffers(1, &screen_buffer);
    glBindVertexArray(screen_array); // set up
    glBindBuffer(GL_ARRAY_BUFFER, screen_buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof SCREEN, SCREEN, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 16, (void *)0); // screen
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 16, (void *)8);
    glEnableVertexAttribArray(1);

    glGenTextures(1, &bricks);
    glBindTexture(GL_TEXTURE_2D, bricks); // set up
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, BRICKS);
    glGenerateMipmap(GL_TEXTURE_2D);

    glGenTextures(1, &tiles);
    glBindTexture(GL_TEXTURE_2D, tiles); // set up
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, TILES);
    glGenerateMipmap(GL_TEXTURE_2D);

    glGenFramebuffers(1, &scene);
    glBindFramebuffer(GL_FRAMEBUFFER, scene); // set up
    glGenTextures(1, &scene_colour);
    glBindTexture(GL_TEXTURE_2D, scene_colour); // set up
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIZE, SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, scene_colour, 0);
    glGenRenderbuffers(1, &scene_depth);
    glBindRenderbuffer(GL_RENDERBUFFER, scene_depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, SIZE, SIZE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, scene_depth);

    glClearColor(0.1f, 0.2f, 0.4f, 1);
    for (int frame = 0; frame < FRAMES; frame++) {
        glUseProgram(textured);
        glBindFramebuffer(GL_FRAMEBUFFER, scene); // draw
        glEnable(GL_DEPTH_TEST);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glBindTexture(GL_TEXTURE_2D, bricks); // draw
        glBindVertexArray(wall_array); // draw
        glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_INT, NULL);
        glBindTexture(GL_TEXTURE_2D, tiles); // draw
        glBindVertexArray(roof_array); // draw
        glDrawArrays(GL_TRIANGLES, 0, 3);

        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glDisable(GL_DEPTH_TEST);
        glBindTexture(GL_TEXTURE_2D, scene_colour); // draw
        glBindVertexArray(screen_array); // draw
        glDrawArrays(GL_TRIANGLES, 0, 6);
        present();
    }
    return finish();
}
